#pragma once

#include "display/packing.h"
#include "epipole/image.h"

namespace epipole {

/// Room for views side by side, and for one more column, since pixels are read in pairs.
Image make_strip(glm::ivec2 view_size, int view_count);

/// Fills each subpixel of `part` from the view that its lens shows, sampled bilinearly.
/// `strip` is from make_strip(), with views `view_width` wide. The part begins at `corner`.
void interlace(const LenticularPacking& lenses, const Image& strip, int view_width,
               glm::ivec2 panel_size, glm::ivec2 corner, Image& part);

}  // namespace epipole
