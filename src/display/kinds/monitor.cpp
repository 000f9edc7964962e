#include "display/kinds/kinds.h"

namespace epipole {

DisplayModel make_monitor(Settings& settings) {
  DisplayModel display = single_view(settings, {1920, 1080});
  if (settings.find("dpi") != nullptr)
    display.pixels_in_metre =
        static_cast<int>(std::lround(settings.number("dpi", 96, 10, 20'000) / 0.0254));
  return display;
}

DisplayModel make_rgbd(Settings& settings) {
  DisplayModel display = single_view(settings, {1536, 2048});
  const std::size_t side = settings.choice("depth_side", {"right", "left", "bottom", "top"});
  const glm::ivec2 step = side < 2 ? glm::ivec2(1, 0) : glm::ivec2(0, 1);
  DepthPacking packing{{0, 0}, step * display.view_size, settings.flag("invert_depth")};
  if (side % 2 == 1) std::swap(packing.colour_corner, packing.depth_corner);
  display.packing = packing;
  display.picture_size = picture_size_of(display.view_size, step + 1);
  display.name_suffix = "_rgbd";
  return display;
}

}  // namespace epipole
