#include "base/colour.h"

#include <array>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

glm::vec4 from_hex(unsigned long rgb) {
  const glm::vec3 bytes(rgb >> 16U, (rgb >> 8U) & 0xFFU, rgb & 0xFFU);
  return {linear_from_srgb(bytes / 255.0F), 1};
}

glm::vec4 parse_hex(std::string_view text) {
  std::string digits = lower_case(text.substr(1));
  if (digits.size() == 3) {
    digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
  }
  if (digits.size() != 6 || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    fail<OptionError>("the colour '{}' should read like #20a0ff", text);
  }
  return from_hex(std::stoul(digits, nullptr, 16));
}

glm::vec4 parse_triple(std::string_view text) {
  const auto pieces = split(text, ",");
  glm::vec3 encoded{0};
  for (int i = 0; i < 3; ++i) {
    const double value = pieces.size() == 3 ? parse_number(pieces[i]).value_or(-1) : -1;
    if (value < 0 || value > 1) {
      fail<OptionError>("the colour '{}' should be three numbers from 0 to 1", text);
    }
    encoded[i] = static_cast<float>(value);
  }
  return {linear_from_srgb(encoded), 1};
}

}  // namespace

float linear_from_srgb(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float srgb_from_linear(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

glm::vec3 linear_from_srgb(glm::vec3 encoded) {
  return {linear_from_srgb(encoded.r), linear_from_srgb(encoded.g), linear_from_srgb(encoded.b)};
}

const SrgbTables& SrgbTables::get() {
  static const SrgbTables tables;
  return tables;
}

SrgbTables::SrgbTables() : linear_(256), encoded_(steps + 1) {
  for (int i = 0; i < 256; ++i) linear_[i] = linear_from_srgb(static_cast<float>(i) / 255);
  for (int i = 0; i <= steps; ++i) {
    encoded_[i] = static_cast<std::uint8_t>(
        std::lround(255 * srgb_from_linear(static_cast<float>(i) / steps)));
  }
}

glm::vec4 parse_colour(std::string_view text) {
  if (text.starts_with('#')) return parse_hex(text);
  if (text.find(',') != std::string_view::npos) return parse_triple(text);
  // The values are those of CSS.
  constexpr std::array<unsigned long, 21> values{
      0x000000, 0xFFFFFF, 0x808080, 0x808080, 0xC0C0C0, 0xFF0000, 0x008000,
      0x0000FF, 0xFFFF00, 0xFFA500, 0xFFD700, 0x00FFFF, 0xFF00FF, 0x800080,
      0xFFC0CB, 0xA52A2A, 0x000080, 0x008080, 0x00FF00, 0x808000, 0x800000};
  const std::size_t index =
      find_name("colour", text,
                {"black",  "white",  "grey", "gray",  "silver",  "red",        "green", "blue",
                 "yellow", "orange", "gold", "cyan",  "magenta", "purple",     "pink",  "brown",
                 "navy",   "teal",   "lime", "olive", "maroon",  "transparent"});
  return index < values.size() ? from_hex(values[index]) : glm::vec4(0);
}

}  // namespace epipole
