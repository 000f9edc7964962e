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

/// Maps values to colours whose lightness runs evenly with the value.
class ColourMap {
 public:
  /// Throws OptionError for an unknown name.
  explicit ColourMap(std::string_view name);

  /// Returns an opaque, linear colour. `part` is clamped to between 0 and 1, and NaN gives grey.
  [[nodiscard]] const glm::vec4& operator()(double part) const {
    if (std::isnan(part)) return steps_.back();
    return steps_[(static_cast<int>(std::clamp(part, 0.0, 1.0) * 2 * step_count) + 1) / 2];
  }

 private:
  static constexpr int step_count = 512;
  /// The last entry, after the steps, is the grey for NaN.
  std::vector<glm::vec4> steps_;
};

/// Returns a category's colour, in sRGB from 0 to 1. The first ten are easy to tell apart, and then
/// they repeat.
glm::vec3 category_colour(std::size_t number);

}  // namespace epipole
