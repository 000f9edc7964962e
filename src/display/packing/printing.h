#pragma once

#include "display/packing/view_strip.h"
#include "epipole/packing.h"

namespace epipole {

/// This is an inch in metres.
inline constexpr double inch = 0.0254;

/// Fills the part of a print of `size` that begins at `origin`. Each pixel mixes the views in
/// linear light, by how much of it each view's strip covers.
void interlace(const PrintPacking& print, const ViewStrip& views, int view_count, glm::ivec2 size,
               glm::ivec2 origin, Image& picture);

/// Draws eleven labelled bands of stripes, whose pitches are `step` apart.
Image pitch_test_sheet(double lpi, double step, double dpi, int width);

}  // namespace epipole
