#pragma once

#include "display/packing/view_strip.h"
#include "epipole/packing.h"

namespace epipole {

/// Metres.
inline constexpr double inch = 0.0254;

/// Fills the part of a print of `size` that begins at `origin`. A pixel has each view by as much as
/// that view's strip covers of it, in linear light.
void interlace(const PrintPacking& print, const ViewStrip& views, int view_count, glm::ivec2 size,
               glm::ivec2 origin, Image& picture);

/// Eleven labelled bands of stripes, whose pitches are `step` apart.
Image pitch_test_sheet(double lpi, double step, double dpi, int width);

}  // namespace epipole
