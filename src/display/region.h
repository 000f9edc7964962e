#pragma once

// A part of a display's picture, so that several machines can share one display.

#include "display/display_model.h"
#include "display/settings.h"

namespace epipole {

/// From the field "region": "WxH+X+Y", or "X,Y,W,H" as text or as a list. Nothing if it is absent.
std::optional<Rect> read_region(Settings& settings, glm::ivec2 picture_size);

/// For each view, the pixels that feed a part of the picture.
std::vector<Rect> crops_of(const DisplayModel& display, const Rect& region);

}  // namespace epipole
