#include "render/common/depth_view.h"

#include <map>

namespace epipole {

std::shared_ptr<const DepthView> defer_depths(Frame frame, Rig rig, Style style) {
  std::map<std::shared_ptr<const Surface>, std::shared_ptr<Surface>> replacements;
  for (Draw& draw : frame.draws) {
    std::shared_ptr<Surface>& plain = replacements[draw.surface];
    if (!plain) {
      const Material& given = draw.surface->material;
      plain = std::make_shared<Surface>();
      Material& material = plain->material;
      material.shading = Shading::unlit;
      material.two_sided = given.two_sided;
      if (given.alpha_mode != AlphaMode::opaque) {
        constexpr auto slot = static_cast<std::size_t>(Slot::colour);
        material.alpha_mode = AlphaMode::mask;
        material.alpha_cutoff =
            given.alpha_mode == AlphaMode::mask ? given.alpha_cutoff : style.min_alpha;
        material.colour = given.colour;
        material.maps[slot] = given.maps[slot];
        plain->textures[slot] = draw.surface->textures[slot];
      }
    }
    draw.surface = plain;
  }
  return std::make_shared<DepthView>(DepthView{std::move(frame), std::move(rig), std::move(style)});
}

}  // namespace epipole
