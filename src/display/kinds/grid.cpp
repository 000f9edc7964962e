#include <algorithm>

#include "display/kinds/kinds.h"

namespace epipole {

DisplayModel make_grid(Settings& settings) {
  const glm::ivec2 grid = read_grid(settings, {9, 9});
  DisplayModel display = single_view(settings, {256, 256});
  read_multi_view_optics(settings, display);
  // The longer side spans the cone, and the other has the same angle between its cameras.
  const double step = settings.number("cone", 30, 0, 170) / std::max({grid.x - 1, grid.y - 1, 1});
  display.slopes = slopes_over_cone(grid.x, step * (grid.x - 1));
  display.rises =
      slopes_over_cone(grid.y, settings.number("vertical_cone", step * (grid.y - 1), 0, 170));
  std::ranges::reverse(display.rises);
  pack_in_reading_order(display, grid);
  return display;
}

}  // namespace epipole
