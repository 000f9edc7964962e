#pragma once

#include <functional>

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// Gives finished views, from left to right. Several threads may ask for them at once.
struct ViewRowSource {
  std::size_t count = 0;
  double aspect = 1;
  std::function<Image(std::size_t)> view{};
};

/// Returns a display's pictures of a row of views, whose ends are `cone` degrees apart. The views
/// get black bars if their shape is not the display's.
std::vector<Image> packed(const ViewRowSource& row, const DisplayModel& display, double cone,
                          bool is_reversed = false);

}  // namespace epipole
