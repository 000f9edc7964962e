#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace epipole {

std::vector<std::string> colour_map_names();

/// Colours whose lightness runs evenly with a value.
class ColourMap {
 public:
  /// Throws OptionError.
  explicit ColourMap(std::string_view name);

  /// Linear and opaque. `part` is held to 0 to 1; what is not a number is grey.
  [[nodiscard]] const glm::vec4& operator()(double part) const {
    if (std::isnan(part)) return steps_.back();
    return steps_[(static_cast<int>(std::clamp(part, 0.0, 1.0) * 2 * step_count) + 1) / 2];
  }

 private:
  static constexpr int step_count = 512;
  /// And the grey after them.
  std::vector<glm::vec4> steps_;
};

/// In sRGB from 0 to 1. The first ten are easy to tell apart, and then they come again.
glm::vec3 category_colour(std::size_t number);

}  // namespace epipole
