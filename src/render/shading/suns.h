#pragma once

// Each sample of a lobe leaves its own image of a small, bright light, which makes its highlight
// lumpy. So such lights are taken out of an octahedral map, and blurred by formula.

#include <span>
#include <vector>

#include "epipole/image.h"

namespace epipole {

/// A sun is the glare within about 3 degrees, gathered into a point.
struct Sun {
  glm::vec3 direction;
  /// The power is radiance times steradians.
  glm::vec3 power;
};

/// Returns whether any channel of any texel is above `glaring`.
bool has_glare(const HdrImage& map, float glaring);

/// Dims the map to `glaring`, and returns the light that it has lost. The map's side must be a
/// multiple of 64.
std::vector<Sun> take_suns(HdrImage& map, float glaring);

/// Adds the suns to the map, spread as by a GGX lobe seen head-on. `roughness` must be at least
/// 0.2.
void add_suns(std::span<const Sun> suns, float roughness, HdrImage& map);

}  // namespace epipole
