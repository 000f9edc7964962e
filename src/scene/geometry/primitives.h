#pragma once

#include <glm/glm.hpp>

#include "base/geometry.h"
#include "epipole/resources.h"
#include "scene/geometry/geometry.h"

namespace epipole {

inline unsigned corners_of(Primitive primitive) { return geometry_of(primitive).corners; }

inline std::size_t corner_count(const Mesh& mesh) {
  return mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size();
}

inline glm::vec3 corner_at(const Mesh& mesh, std::size_t corner) {
  return mesh.positions[mesh.indices.empty() ? corner : mesh.indices[corner]];
}

/// Returns the number of primitives, or 0 for a mesh of another kind.
inline std::size_t count_of(Primitive primitive, const Mesh& mesh) {
  return mesh.primitive == primitive ? corner_count(mesh) / corners_of(primitive) : 0;
}

inline float radius_of(const Mesh& mesh, std::size_t point) {
  return mesh.radii.empty() ? mesh.radius : mesh.radii[point];
}

/// Returns the factor by which a matrix scales radii. Balls stay round, and take the scale of the
/// shortest axis that is not flattened, so that they stay within their mesh's box.
inline double radius_scale(const glm::dmat4& matrix) {
  double scale = 0;
  for (int k = 0; k < 3; ++k) {
    const double length = glm::length(glm::dvec3(matrix[k]));
    if (length > 0 && (scale == 0 || length < scale)) scale = length;
  }
  return scale;
}

/// Returns the area_vector() of the triangle that begins at that corner.
inline glm::dvec3 area_at(const Mesh& mesh, std::size_t first_corner) {
  return area_vector(corner_at(mesh, first_corner), corner_at(mesh, first_corner + 1),
                     corner_at(mesh, first_corner + 2));
}

}  // namespace epipole
