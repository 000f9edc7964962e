#pragma once

#include "base/geometry.h"
#include "scene/geometry/primitives.h"

namespace epipole {

inline Box finite_bounds(const std::vector<glm::vec3>& points) {
  Box box;
  for (const glm::vec3& point : points) {
    if (is_finite(point)) box.add(point);
  }
  return box;
}

/// Calls visit(point) for points that span the mesh under `matrix`. Only positions for which
/// `keeps` returns true count, and the balls of a large cloud count only by their middles.
template <class Visit, class Keeps>
void for_each_extreme(const Mesh& mesh, const glm::dmat4& matrix, Visit visit, Keeps keeps) {
  if (!is_drawn_as_balls(mesh) || mesh.positions.size() > 100'000) {
    for (const glm::vec3& position : mesh.positions) {
      if (keeps(position)) visit(transform_point(matrix, position));
    }
    return;
  }
  const double scale = radius_scale(matrix);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    if (!keeps(mesh.positions[i])) continue;
    const glm::dvec3 middle = transform_point(matrix, mesh.positions[i]);
    for (int k = 0; k < 6; ++k) {
      glm::dvec3 point = middle;
      point[k / 2] += scale * radius_of(mesh, i) * (k % 2 == 0 ? 1 : -1);
      visit(point);
    }
  }
}

template <class Visit>
void for_each_extreme(const Mesh& mesh, const glm::dmat4& matrix, Visit visit) {
  for_each_extreme(mesh, matrix, visit, [](const glm::vec3& /*position*/) { return true; });
}

}  // namespace epipole
