#include "display/kinds/kinds.h"

namespace epipole {

DisplayModel make_volume(Settings& settings) {
  DisplayModel display = single_view(settings, {400, 400});
  display.first_person = false;
  display.view_angle = 0;
  display.packing = SeparatePacking{};
  const bool rotates = settings.choice("layout", {"stack", "rotating"}) == 1;
  display.volume = {settings.integer("slices", 100, 2, 10'000), rotates,
                    rotates ? display.aspect : settings.number("depth", 1, 0.001, 1000)};
  return display;
}

}  // namespace epipole
