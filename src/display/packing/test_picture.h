#pragma once

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// Returns the display's picture when each view shows its own number. The background runs from red
/// to violet along a line of views, and a mark below the number moves from left to right.
Image test_picture(const DisplayModel& display);

/// Draws one row of one view of the test picture.
void paint_numbered_row(const DisplayModel& display, int view, int y, std::span<Rgba8> row);

}  // namespace epipole
