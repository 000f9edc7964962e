#include <algorithm>

#include "base/fail.h"
#include "base/geometry.h"
#include "display/kinds/kinds.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

// Returns the slopes for a hogel's pixels, from the left or from the bottom. Its lens inverts them.
std::vector<float> ray_slopes(int count, double cone) {
  std::vector<float> slopes(count);
  for (int i = 0; i < count; ++i) {
    slopes[i] = static_cast<float>(-tan_of_half(cone) * (2 * (i + 0.5) / count - 1));
  }
  return slopes;
}

}  // namespace

// A view is one direction: an oblique slice, with one pixel for each hogel.
DisplayModel make_hogel(Settings& settings) {
  const glm::ivec2 rays = settings.pair("size", {32, 32});
  check_limit(static_cast<std::size_t>(rays.x) * rays.y, limits::views, "rays in a hogel");
  DisplayModel display;
  display.view_size = settings.pair("grid", {160, 160});
  check_limit(std::max(display.view_size.x, display.view_size.y), limits::view_side,
              "hogels on a side");
  display.aspect = static_cast<double>(display.view_size.x) / display.view_size.y;
  read_multi_view_optics(settings, display, 2);
  display.view_angle = 0;

  const double cone = settings.number("cone", 60, 0, 170);
  display.slopes = ray_slopes(rays.x, cone);
  display.rises = ray_slopes(rays.y, settings.number("vertical_cone", cone, 0, 170));
  std::ranges::reverse(display.rises);
  pack_in_reading_order(display, rays);
  if (settings.choice("layout", {"hogels", "slices"}) == 0) display.packing = HogelPacking{rays};
  return display;
}

}  // namespace epipole
