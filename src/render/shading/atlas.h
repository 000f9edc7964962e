#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

namespace epipole {

/// Holds a mip chain of 32-bit texels in one array, placed so that SIMD lanes can compute any
/// level's address: level 0 on top, and the others side by side below it. Each level has a border
/// of one texel, so that a bilinear sample is two adjacent pairs and needs no wrapping.
struct Atlas {
  glm::ivec2 size{0};  ///< This is the size of level 0.
  int levels = 0;
  int stride = 0;
  std::vector<std::uint32_t> texels;

  Atlas() = default;
  Atlas(glm::ivec2 base_size, int level_count)
      : size(base_size), levels(level_count), stride(base_size.x + 2 + 3 * level_count) {
    const int rows = size.y + level_size(1).y + 4;
    texels.resize(static_cast<std::size_t>(stride) * rows);
  }

  [[nodiscard]] glm::ivec2 level_size(int level) const { return glm::max(size >> level, 1); }

  /// Returns a texel's index. x and y may run from -1 to the level's width and height, for the
  /// border.
  [[nodiscard]] std::size_t index(int level, int x, int y) const {
    const int left = level == 0 ? 0 : size.x - (size.x >> (level - 1)) + 3 * (level - 1);
    const int top = level == 0 ? 0 : size.y + 2;
    return static_cast<std::size_t>(top + y + 1) * stride + (left + x + 1);
  }
};

}  // namespace epipole
