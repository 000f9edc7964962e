#pragma once

#include "display/packing/view_strip.h"
#include "epipole/packing.h"

namespace epipole {

/// Fills each subpixel of `part` from the view that its lens shows, sampled bilinearly. The part
/// begins at `corner`.
void interlace(const LenticularPacking& lenses, const ViewStrip& strip, glm::ivec2 panel_size,
               glm::ivec2 corner, Image& part);

}  // namespace epipole
