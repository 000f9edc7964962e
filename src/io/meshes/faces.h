#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace epipole {

/// Faces of three corners or more.
struct Faces {
  /// Indices of positions, for one face after another.
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> sizes;
};

/// Three indices for each triangle. A face may be concave.
std::vector<std::uint32_t> triangulate(Faces faces, std::span<const glm::vec3> positions);

}  // namespace epipole
