#pragma once

#include <array>

#include "epipole/resources.h"
#include "render/shading/atlas.h"

namespace epipole {

/// Holds an HDR texel in eight bytes, as floats that need almost no unpacking.
struct WideTexel {
  /// Read as a float, this is red to within 0.4%. Its low half is the high half of blue's float.
  std::uint32_t red_blue;
  float green;
};

/// Holds an environment map, convolved for image-based lighting.
struct FilteredEnvironment {
  static constexpr int levels = 6;

  /// These are octahedral maps, as in formulas.h. Level i is blurred for a roughness of i / (levels
  /// - 1). Texels are RGB9E5, to be multiplied by `scale`.
  Atlas reflections;
  /// These are the same texels at the same indices, in a form that a CPU filters with half the
  /// work.
  std::vector<WideTexel> wide_reflections{};
  float scale = 1;
  /// This is true if some patch about 6 degrees across is over 12 times as bright as the mean.
  bool has_sun = false;
  /// These coefficients give a white matt surface's radiance from these terms of its unit normal:
  /// 1, x, y, z, xy, yz, xz, x^2 - y^2, 3z^2 - 1.
  std::array<glm::vec3, 9> irradiance{};
};

/// Convolves a latitude-longitude map. Negative and non-finite texels count as black.
FilteredEnvironment filter_environment(const HdrImage& map);

/// Returns the direction of a place from (0, 0) to (1, 1) in a latitude-longitude map.
glm::vec3 lat_long_direction(glm::vec2 place);

}  // namespace epipole
