#pragma once

// These functions find where a display's picture shows its views whole, and make the same display
// with smaller views.

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// A tile is a part of the picture that spans a view's field. Its area is in pixels of the drawn
/// part.
struct Tile {
  Rect area;
  /// If several views share the area, this is the middle one.
  int view = 0;
};

std::vector<Tile> tiles_of(const DisplayModel& display);

/// Returns `right`, with the left `part` (0 to 1) of each tile taken from `left`, and a line
/// between the two.
Image split_picture(const DisplayModel& display, const Image& left, const Image& right,
                    double part);

/// Returns the display with each side of a view divided, or nothing if its pixels cannot be spared.
/// Except under lenses, the picture shrinks too.
std::optional<DisplayModel> coarsened(const DisplayModel& display, int divisor);

}  // namespace epipole
