#pragma once

// A region is a part of a display's picture, so that several machines can share one display.

#include "display/display_model.h"
#include "display/settings.h"

namespace epipole {

/// Reads the field "region": "WxH+X+Y", or "X,Y,W,H" as text or a list. Returns nothing if it is
/// absent.
std::optional<Rect> read_region(Settings& settings, glm::ivec2 picture_size);

/// Returns the pixels of each view that feed a part of the picture.
std::vector<Rect> crops_of(const DisplayModel& display, const Rect& region);

}  // namespace epipole
