#pragma once

// Where a display's picture shows its views whole, and the same display with smaller views.

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// A part of the picture that spans a view's field, in the pixels of the drawn part.
struct Tile {
  Rect area;
  /// The middle one, if several share the area.
  int view = 0;
};

std::vector<Tile> tiles_of(const DisplayModel& display);

/// `right`, with the left `part` (0 to 1) of each tile from `left`, and a line between them.
Image split_picture(const DisplayModel& display, const Image& left, const Image& right,
                    double part);

/// With each side of a view divided, or nothing where its pixels cannot be spared. Except under
/// lenses, the picture shrinks too.
std::optional<DisplayModel> coarsened(const DisplayModel& display, int divisor);

}  // namespace epipole
