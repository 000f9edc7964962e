#pragma once

#include "epipole/image.h"

namespace epipole {

/// Neighbouring pixels belong to different surfaces if their nearness differs by more than this
/// part of the photo's range. That is about two pixels in the outer views of a Looking Glass.
inline constexpr float tear_step = 0.03F;

/// Gives each unknown pixel the nearness of the known one that it reaches over the smallest change
/// of colour. The farther side is preferred, as it is what a second eye or a projector misses. Both
/// rasters have one size. If nothing is known, all becomes 0.
void fill_by_colour(const Image& colour, Raster<float>& nearness);

/// Makes steps of the slopes that coarse depth has at outlines, moves them to the edges of the
/// colours, and fills in what is unknown. The nearness runs from 0 to 1.
void snap_to_colours(const Image& colour, Raster<float>& nearness);

}  // namespace epipole
