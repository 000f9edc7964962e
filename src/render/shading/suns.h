#pragma once

// Each sample of a lobe leaves its own image of a small, bright light, which makes its highlight
// lumpy. So such lights are taken out of an octahedral map, and blurred by formula.

#include <span>
#include <vector>

#include "epipole/image.h"

namespace epipole {

/// The glare within about 3 degrees, as a point.
struct Sun {
  glm::vec3 direction;
  /// Radiance times steradians.
  glm::vec3 power;
};

/// Whether any channel of any texel is above `glaring`.
bool has_glare(const HdrImage& map, float glaring);

/// Dims the map to `glaring`, and returns what it has lost. Its side is a multiple of 64.
std::vector<Sun> take_suns(HdrImage& map, float glaring);

/// Adds them as the GGX lobe spreads them, seen head-on. `roughness` is at least 0.2.
void add_suns(std::span<const Sun> suns, float roughness, HdrImage& map);

}  // namespace epipole
