#include <algorithm>

#include "display/kinds/kinds.h"
#include "epipole/limits.h"

namespace epipole {

// This follows Çipiloğlu's Eq. 3.24 and 3.25. With s counting subpixels, and n views, they come to
// view = (n + 1 - n * (s + offset - 3 * slant * y) / subpixels_per_lens) mod n.
DisplayModel make_lenticular(Settings& settings) {
  const glm::ivec2 panel = picture_size_of(settings.pair("panel", {1920, 1080}), {1, 1});
  DisplayModel display = single_view(settings, glm::max(panel / 2, 1));
  read_multi_view_optics(settings, display);
  display.picture_size = panel;
  display.aspect = static_cast<double>(panel.x) / panel.y;

  const int parts = settings.integer("views", 9, 1, limits::views);
  const int drawn = settings.integer("drawn_views", parts, 1, parts);
  display.slopes = slopes_over_cone(drawn, settings.number("cone", 12, 0, 170));

  const double lens = settings.number("subpixels_per_lens", 4.5, 0.01, 10'000);
  const double slant = settings.number("slant", 5.0 / 3, -1000, 1000);
  const double offset = settings.number("offset", -3, -10'000, 10'000);
  LenticularPacking packing{.gradient = glm::dvec2(3, -3 * slant) / lens};
  // The extra half of a view puts each subpixel in the middle of its part, safe from rounding.
  packing.cell_phases = {(glm::dvec3(0, 1, 2) + offset) / lens - 1.5 / parts};
  for (int part = 0; part < parts; ++part) {
    packing.view_of_part.push_back(static_cast<int>(std::int64_t{part} * drawn / parts));
  }
  if (settings.flag("reverse_views")) std::ranges::reverse(packing.view_of_part);
  display.packing = packing;
  return display;
}

}  // namespace epipole
