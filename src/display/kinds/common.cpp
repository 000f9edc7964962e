#include <cmath>

#include "base/fail.h"
#include "display/kinds/kinds.h"
#include "epipole/limits.h"

namespace epipole {

DisplayModel single_view(Settings& settings, glm::ivec2 usual_size) {
  DisplayModel display;
  display.view_size = settings.pair("size", usual_size);
  check_limit(std::max(display.view_size.x, display.view_size.y), limits::view_side,
              "pixels on a side of a view");
  display.aspect = static_cast<double>(display.view_size.x) / display.view_size.y;
  display.first_person = true;
  pack_in_reading_order(display, {1, 1});
  return display;
}

glm::ivec2 read_grid(Settings& settings, glm::ivec2 usual) {
  const glm::ivec2 grid = settings.pair("grid", usual);
  check_limit(static_cast<std::size_t>(grid.x) * grid.y, limits::views, "views");
  return grid;
}

std::vector<float> slopes_over_cone(int count, double cone) {
  std::vector<float> slopes(count, 0);
  for (int i = 0; i < count && count > 1; ++i) {
    slopes[i] = static_cast<float>(std::tan(glm::radians((i / (count - 1.0) - 0.5) * cone)));
  }
  return slopes;
}

void read_multi_view_optics(Settings& settings, DisplayModel& display, double usual_parallax) {
  display.first_person = false;
  display.view_angle = 14;
  const double parallax = settings.number("parallax", usual_parallax, 0.01, 10'000);
  display.budget = {parallax, parallax};
}

void pack_in_reading_order(DisplayModel& display, glm::ivec2 grid) {
  display.picture_size = picture_size_of(display.view_size, grid);
  TilePacking tiles;
  for (int i = 0; i < grid.x * grid.y; ++i) {
    tiles.corners.push_back(glm::ivec2(i % grid.x, i / grid.x) * display.view_size);
  }
  display.packing = tiles;
}

glm::ivec2 picture_size_of(glm::ivec2 a, glm::ivec2 b) {
  for (int i = 0; i < 2; ++i) {
    check_limit(static_cast<std::size_t>(a[i]) * b[i], limits::picture_side,
                "pixels on a side of the picture");
  }
  return a * b;
}

}  // namespace epipole
