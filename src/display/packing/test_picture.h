#pragma once

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// The display's picture when each view shows its own number, on a colour that runs from red to
/// violet along its line, above a mark that moves from left to right.
Image test_picture(const DisplayModel& display);

/// One row of one such view.
void paint_numbered_row(const DisplayModel& display, int view, int y, std::span<Rgba8> row);

}  // namespace epipole
