#pragma once

#include "display/packing.h"
#include "epipole/image.h"

namespace epipole {

/// Fills each subpixel of `panel` from the view that its lens shows, sampled bilinearly.
/// `strip` holds the views side by side, each `view_width` wide.
void interlace(const LenticularPacking& lenses, const Image& strip, int view_width, Image& panel);

}  // namespace epipole
