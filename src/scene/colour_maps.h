#pragma once

#include <glm/vec3.hpp>
#include <string_view>
#include <vector>

namespace epipole {

/// Colours whose lightness runs evenly with a value.
class ColourMap {
 public:
  /// Throws OptionError.
  explicit ColourMap(std::string_view name);

  /// Linear. `part` is held to 0 to 1; what is not a number is grey.
  [[nodiscard]] glm::vec3 operator()(double part) const;

 private:
  std::vector<glm::vec3> steps_;
};

/// In sRGB from 0 to 1. The first ten are easy to tell apart, and then they come again.
glm::vec3 category_colour(std::size_t number);

}  // namespace epipole
