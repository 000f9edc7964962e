#pragma once

#include "epipole/image.h"

namespace epipole {

/// Holds a guess at what lies behind the things in a photo, and beyond its left and right sides.
struct HiddenLayer {
  Image colour{};
  Raster<float> nearness{};
  /// This is 1 where an outer view may look behind an outline, and otherwise 0.
  Raster<std::uint8_t> may_show{};
};

/// Carries each background on behind the outline of what stands before it, and the photo's sides
/// into a margin of so many pixels. Both rasters have one size, and nothing is unknown.
HiddenLayer hidden_layer_of(const Image& colour, const Raster<float>& nearness, int margin);

}  // namespace epipole
