#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

/// These conversions take and give values from 0 to 1.
float linear_from_srgb(float encoded);
float srgb_from_linear(float linear);
glm::vec3 linear_from_srgb(glm::vec3 encoded);

/// Converts between sRGB bytes and linear light by tables, which is quick enough for whole
/// pictures.
class SrgbTables {
 public:
  static const SrgbTables& get();

  [[nodiscard]] float decode(std::uint8_t encoded) const { return linear_[encoded]; }
  [[nodiscard]] glm::vec3 decode(Rgba8 pixel) const {
    return {decode(pixel.r), decode(pixel.g), decode(pixel.b)};
  }
  /// Encodes linear light, which is first clamped to between 0 and 1.
  [[nodiscard]] std::uint8_t encode(float linear) const {
    const float clamped = linear > 0 ? (linear < 1 ? linear : 1) : 0;
    return encoded_[static_cast<std::size_t>(clamped * (2 * steps) + 1) / 2];
  }
  [[nodiscard]] Rgba8 encode(glm::vec3 linear, std::uint8_t alpha = 255) const {
    return {encode(linear.r), encode(linear.g), encode(linear.b), alpha};
  }

 private:
  static constexpr int steps = 16383;

  SrgbTables();

  std::vector<float> linear_;
  std::vector<std::uint8_t> encoded_;
};

/// Reads sRGB as "#rgb", "#rrggbb", "r,g,b" from 0 to 1, or a name, into linear RGB with alpha.
/// Throws OptionError.
glm::vec4 parse_colour(std::string_view text);

}  // namespace epipole
