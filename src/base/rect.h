#pragma once

#include <cstddef>
#include <glm/glm.hpp>

namespace epipole {

/// A rectangle holds the pixels from `low` up to `high`, with rows counted from the top.
struct Rect {
  glm::ivec2 low{0};
  glm::ivec2 high{0};

  [[nodiscard]] bool empty() const { return low.x >= high.x || low.y >= high.y; }
  [[nodiscard]] glm::ivec2 size() const { return glm::max(high - low, 0); }
  [[nodiscard]] std::size_t area() const { return static_cast<std::size_t>(size().x) * size().y; }
  [[nodiscard]] bool has_row(int y) const { return y >= low.y && y < high.y; }

  [[nodiscard]] Rect within(const Rect& other) const {
    return {glm::max(low, other.low), glm::min(high, other.high)};
  }
  /// Returns the smallest rectangle that holds both.
  [[nodiscard]] Rect with(const Rect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {glm::min(low, other.low), glm::max(high, other.high)};
  }
  [[nodiscard]] Rect moved(glm::ivec2 by) const { return {low + by, high + by}; }
  [[nodiscard]] Rect grown(glm::ivec2 by) const {
    return empty() ? *this : Rect{low - by, high + by};
  }

  bool operator==(const Rect&) const = default;
};

}  // namespace epipole
