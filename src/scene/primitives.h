#pragma once

#include <glm/glm.hpp>

#include "base/geometry.h"
#include "epipole/resources.h"

namespace epipole {

inline unsigned corners_of(Primitive primitive) {
  return primitive == Primitive::triangles ? 3 : primitive == Primitive::lines ? 2 : 1;
}

inline std::size_t corner_count(const Mesh& mesh) {
  return mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size();
}

inline glm::vec3 corner_at(const Mesh& mesh, std::size_t corner) {
  return mesh.positions[mesh.indices.empty() ? corner : mesh.indices[corner]];
}

/// 0 for a mesh of another kind.
inline std::size_t count_of(Primitive primitive, const Mesh& mesh) {
  return mesh.primitive == primitive ? corner_count(mesh) / corners_of(primitive) : 0;
}

inline float radius_of(const Mesh& mesh, std::size_t point) {
  return mesh.radii.empty() ? mesh.radius : mesh.radii[point];
}

/// Balls stay round, and take the scale of the shortest axis that is not flattened, so that they
/// stay within their mesh's box.
inline double radius_scale(const glm::dmat4& matrix) {
  double scale = 0;
  for (int k = 0; k < 3; ++k) {
    const double length = glm::length(glm::dvec3(matrix[k]));
    if (length > 0 && (scale == 0 || length < scale)) scale = length;
  }
  return scale;
}

/// Those that have no direction become zero.
inline void normalise(std::vector<glm::vec3>& normals) {
  for (glm::vec3& normal : normals) {
    // Unit ones stay as they are, so that a mesh is the same after a trip over the network.
    if (std::abs(glm::dot(normal, normal) - 1) < 1e-6F) continue;
    const glm::dvec3 unit = glm::normalize(glm::dvec3(normal));
    normal = is_finite(unit) ? glm::vec3(unit) : glm::vec3(0);
  }
}

}  // namespace epipole
