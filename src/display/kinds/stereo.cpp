#include "display/kinds/kinds.h"

namespace epipole {
namespace {

// View 0 is the left eye's.
DisplayModel two_eyes(Settings& settings) {
  DisplayModel display = single_view(settings, {1920, 1080});
  // At full depth, the eyes are 63 mm apart and 60 cm from the screen.
  display.slopes = slopes_over_cone(2, settings.number("cone", 6, 0, 90));
  return display;
}

// The broadcasters' rule: 3% of the width in all, with a third of it in front of the screen.
void read_comfort_budget(Settings& settings, DisplayModel& display) {
  const double total =
      settings.number("parallax_percent", 3, 0.01, 100) / 100 * display.view_size.x;
  display.budget = {total / 3, total * 2 / 3};
}

glm::mat3 from_rows(const glm::vec3& red, const glm::vec3& green, const glm::vec3& blue) {
  return glm::transpose(glm::mat3(red, green, blue));
}

// Eric Dubois's least-squares projections, for the left and the right filter.
MixPacking dubois_matrices(std::size_t glasses) {
  switch (glasses) {
    case 0:
      return {
          {from_rows({0.437, 0.449, 0.164}, {-0.062, -0.062, -0.024}, {-0.048, -0.050, -0.017}),
           from_rows({-0.011, -0.032, -0.007}, {0.377, 0.761, 0.009}, {-0.026, -0.093, 1.234})}};
    case 1:
      return {{from_rows({-0.062, -0.158, -0.039}, {0.284, 0.668, 0.143}, {-0.015, -0.027, 0.021}),
               from_rows({0.529, 0.705, 0.024}, {-0.016, -0.015, -0.065}, {0.009, 0.075, 0.937})}};
    default:
      return {{from_rows({1.062, -0.205, 0.299}, {-0.026, 0.908, 0.068}, {-0.038, -0.173, 0.022}),
               from_rows({-0.016, -0.123, -0.017}, {0.006, 0.062, -0.017}, {0.094, 0.185, 0.911})}};
  }
}

}  // namespace

DisplayModel make_anaglyph(Settings& settings) {
  DisplayModel display = two_eyes(settings);
  read_comfort_budget(settings, display);
  MixPacking packing =
      dubois_matrices(settings.choice("glasses", {"red-cyan", "green-magenta", "amber-blue"}));
  if (settings.flag("swap_eyes")) std::swap(packing.matrices[0], packing.matrices[1]);
  display.packing = packing;
  return display;
}

DisplayModel make_stereo_pair(Settings& settings) {
  DisplayModel display = two_eyes(settings);
  const glm::ivec2 grid = settings.choice("layout", {"side-by-side", "top-bottom"}) == 0
                              ? glm::ivec2(2, 1)
                              : glm::ivec2(1, 2);
  if (settings.flag("half")) display.view_size = glm::max(display.view_size / grid, 1);
  read_comfort_budget(settings, display);
  pack_in_reading_order(display, grid);
  auto& corners = std::get<TilePacking>(display.packing).corners;
  if (settings.flag("swap_eyes")) std::swap(corners[0], corners[1]);
  return display;
}

// Without a runtime to say otherwise, the eyes are 63 mm apart and look at something 60 cm away.
DisplayModel make_headset(Settings& settings) {
  DisplayModel display = single_view(settings, {1024, 1024});
  display.headset = settings.find("size") == nullptr ? HeadsetSize::by_runtime : HeadsetSize::given;
  display.slopes = slopes_over_cone(2, 6);
  display.picture_height = 1.2;
  // Each eye has its own screen, so nothing ghosts.
  display.budget = {1e6, 1e6};
  pack_in_reading_order(display, {2, 1});
  return display;
}

DisplayModel make_interleaved(Settings& settings) {
  DisplayModel display = two_eyes(settings);
  read_comfort_budget(settings, display);
  const std::size_t pattern = settings.choice("pattern", {"rows", "columns", "checkerboard"});
  display.packing = AlternatePacking{{pattern == 0 ? 0 : 1, pattern == 1 ? 0 : 1},
                                     settings.flag("swap_eyes") ? 1 : 0};
  return display;
}

}  // namespace epipole
