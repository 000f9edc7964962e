#include "scene/model/colour_maps.h"

#include <algorithm>
#include <array>
#include <glm/glm.hpp>

#include "base/colour.h"
#include "base/text.h"

namespace epipole {
namespace {

// Each map has nine even samples. The first three maps are by Smith and van der Walt, cividis is by
// Nuñez, Anderton and Renslow, and coolwarm is by Moreland.
constexpr std::array<std::array<std::uint32_t, 9>, 5> samples{{
    {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725},
    {0x000004, 0x1D1147, 0x51127C, 0x832681, 0xB73779, 0xE75263, 0xFC8961, 0xFEC488, 0xFCFDBF},
    {0x0D0887, 0x4C02A1, 0x7E03A8, 0xAA2395, 0xCC4778, 0xE66C5C, 0xF89540, 0xFDC527, 0xF0F921},
    {0x00224E, 0x1A386F, 0x434E6C, 0x61656F, 0x7D7C78, 0x9B9476, 0xBCAE6C, 0xDEC958, 0xFEE838},
    {0x3B4CC0, 0x6282EA, 0x8DB0FE, 0xB8D0F9, 0xDDDCDC, 0xF5C4AD, 0xF49A7B, 0xDD5F4B, 0xB40426},
}};

glm::vec3 unpacked(std::uint32_t rgb) {
  return glm::vec3(glm::uvec3(rgb >> 16U, rgb >> 8U, rgb) & 255U) / 255.0F;
}

}  // namespace

std::vector<std::string> colour_map_names() {
  return {"viridis", "magma", "plasma", "cividis", "coolwarm"};
}

ColourMap::ColourMap(std::string_view name) {
  const auto& own = samples[find_name("colour map", name, colour_map_names())];
  for (int i = 0; i <= step_count; ++i) {
    const int below = std::min(8 * i / step_count, 7);
    const glm::vec3 colour = glm::mix(unpacked(own[below]), unpacked(own[below + 1]),
                                      static_cast<float>(8.0 * i / step_count - below));
    steps_.emplace_back(linear_from_srgb(colour), 1);
  }
  steps_.emplace_back(glm::vec3(0.2F), 1);
}

// The colours are those of Tableau 10.
glm::vec3 category_colour(std::size_t number) {
  constexpr std::array<std::uint32_t, 10> colours{0x4E79A7, 0xF28E2B, 0xE15759, 0x76B7B2, 0x59A14F,
                                                  0xEDC948, 0xB07AA1, 0xFF9DA7, 0x9C755F, 0xBAB0AC};
  return unpacked(colours[number % colours.size()]);
}

}  // namespace epipole
