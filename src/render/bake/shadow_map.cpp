#include "render/bake/shadow_map.h"

namespace epipole {

bool can_cast_shadows(const Light& light, const Box& bounds) {
  return light.kind == LightKind::directional ||
         glm::distance(light.position, bounds.centre()) > 0.55 * glm::length(bounds.size());
}

ShadowMap make_shadow_map(const Frame& casters, const Box& bounds, const Light& light,
                          Renderer& renderer) {
  constexpr int side = 1536;
  // The margin of empty texels.
  const double radius = glm::length(bounds.size()) / 2 * 1.012;
  Window window{bounds.centre(), axes_facing(-light.direction, {0, 1, 0}), radius};
  if (light.kind != LightKind::directional) {
    const glm::dvec3 back = light.position - bounds.centre();
    window.axes = axes_facing(back, {0, 1, 0});
    window.perspective = std::tan(std::asin(radius / glm::length(back)));
    window.half_height = glm::length(back) * window.perspective;
  }
  Views views({side, side}, 1, true, false);
  renderer.draw(casters, {{side, side}, {{window}}}, {.all_two_sided = true}, views);
  return {window, std::move(views.depths[0])};
}

}  // namespace epipole
