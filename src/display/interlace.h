#pragma once

#include "display/packing.h"
#include "epipole/image.h"

namespace epipole {

/// Fills each subpixel of `part` from the view that its lens shows, sampled bilinearly.
/// `strip` holds the views side by side, each `view_width` wide. The part begins at `corner`.
void interlace(const LenticularPacking& lenses, const Image& strip, int view_width,
               glm::ivec2 panel_size, glm::ivec2 corner, Image& part);

}  // namespace epipole
