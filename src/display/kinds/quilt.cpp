#include <fmt/format.h>

#include "display/kinds/kinds.h"

namespace epipole {

DisplayModel make_quilt(Settings& settings) {
  const glm::ivec2 grid = read_grid(settings, {8, 6});
  DisplayModel display = single_view(settings, {420, 560});
  read_multi_view_optics(settings, display);
  // A device's tiles are often stretched, so its aspect does not follow from their size.
  display.aspect = settings.number("aspect", display.aspect, 0.01, 100);
  display.slopes = slopes_over_cone(grid.x * grid.y, settings.number("cone", 40, 0, 170));

  // Players divide the picture by the grid, so a padded size holds only if that gives the tiles.
  display.picture_size = picture_size_of(display.view_size, grid);
  const glm::ivec2 padded = settings.pair("padded_size", display.picture_size);
  if (padded / grid == display.view_size) display.picture_size = padded;

  TilePacking tiles;
  for (int view = 0; view < grid.x * grid.y; ++view) {
    tiles.corners.emplace_back(view % grid.x * display.view_size.x,
                               display.picture_size.y - (view / grid.x + 1) * display.view_size.y);
  }
  display.packing = tiles;
  display.name_suffix = fmt::format("_qs{}x{}a{:.6g}", grid.x, grid.y, display.aspect);
  return display;
}

}  // namespace epipole
