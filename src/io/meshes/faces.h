#pragma once

#include <cstdint>
#include <vector>

#include "epipole/resources.h"

namespace epipole {

/// Holds faces of three corners or more.
struct Faces {
  /// The corners are indices of positions, for one face after another.
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> sizes;
};

/// Gives indices to a mesh that has none. A face may be concave, and gets a new vertex wherever its
/// outline crosses itself. Throws Error past a limit.
void triangulate(Faces faces, Mesh& mesh);

}  // namespace epipole
