#include "display/kinds/kinds.h"
#include "display/packing/printing.h"

namespace epipole {

DisplayModel make_print(Settings& settings) {
  const double dpi = settings.number("dpi", 600, 10, 20'000);
  // From nearby, each lens is seen aslant, and its strips must lie a little farther out.
  const double stretch =
      1 + settings.length("thickness", 0) / (settings.number("refractive_index", 1.56, 1, 3) *
                                             settings.number("viewing_distance", 0.6, 0.01, 1000));
  const double lpi = settings.number("lpi", std::min(60.0, dpi / 2), 1, dpi / 2) / stretch;
  const glm::dvec2 inches =
      glm::dvec2(settings.length("width", 6 * inch), settings.length("height", 4 * inch)) / inch;
  const glm::ivec2 picture =
      picture_size_of(glm::clamp(glm::round(inches * dpi), 1.0, 1e9), {1, 1});

  DisplayModel display = single_view(settings, glm::max(glm::round(inches * lpi * 2.0), 1.0));
  // With two pixels under a lens, a point then moves by at most one lens from view to view.
  read_multi_view_optics(settings, display, 2);
  display.aspect = static_cast<double>(picture.x) / picture.y;
  display.picture_size = picture;
  display.picture_height = inches.y * inch;
  display.pixels_in_metre = static_cast<int>(std::lround(dpi / inch));
  const int views =
      settings.integer("views", std::min(static_cast<int>(std::lround(dpi / lpi)), 100), 2, 1000);
  display.slopes = slopes_over_cone(views, settings.number("cone", 30, 0, 170));
  display.packing = PrintPacking{lpi / dpi};
  return display;
}

}  // namespace epipole
