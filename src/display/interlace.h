#pragma once

#include "display/packing.h"
#include "display/strip.h"

namespace epipole {

/// Fills each subpixel of `part` from the view that its lens shows, sampled bilinearly. The part
/// begins at `corner`.
void interlace(const LenticularPacking& lenses, const Strip& strip, glm::ivec2 panel_size,
               glm::ivec2 corner, Image& part);

}  // namespace epipole
