#pragma once

#include "epipole/image.h"

namespace epipole {

/// Returns how many pixels further left the right eye sees each place of the left eye's picture. It
/// is NaN where no match is sure. The pictures have one size, and their rows must correspond.
Raster<float> match_eyes(const Image& left, const Image& right);

}  // namespace epipole
