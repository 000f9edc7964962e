#include "render/bake/shadow_map.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace epipole {
namespace {

constexpr int side = 1536;

Window window_of(const Light& light, const Box& bounds) {
  // The margin of empty texels.
  const double radius = glm::length(bounds.size()) / 2 * 1.012;
  Window window{bounds.centre(), axes_facing(-light.direction, {0, 1, 0}), radius};
  if (light.kind != LightKind::directional) {
    const glm::dvec3 back = light.position - bounds.centre();
    window.axes = axes_facing(back, {0, 1, 0});
    window.perspective = std::tan(std::asin(radius / glm::length(back)));
    window.half_height = glm::length(back) * window.perspective;
  }
  return window;
}

// The columns, rows and depths of the texels that differ within each square tile. A point nearer or
// farther than both of a texel's depths compares the same way with each.
std::vector<Box> differing_texels(const Raster<float>& before, const Raster<float>& after) {
  constexpr int tile = 8;
  std::vector<Box> found;
  std::vector<Box> tiles(side / tile);
  for (int y = 0; y < side; ++y) {
    for (int first = 0; first < side; first += tile) {
      const float* const old = &before.at(first, y);
      const float* const now = &after.at(first, y);
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only as a quick way out.
      if (std::memcmp(old, now, tile * sizeof(float)) == 0) continue;
      Box& box = tiles[first / tile];
      for (int x = 0; x < tile; ++x) {
        if (old[x] == now[x]) continue;
        box.add(glm::dvec3(first + x, y, old[x]));
        box.add(glm::dvec3(first + x + 1, y + 1, now[x]));
      }
    }
    if ((y + 1) % tile != 0) continue;
    for (Box& box : tiles) {
      if (!box.empty()) found.push_back(std::exchange(box, {}));
    }
  }
  return found;
}

}  // namespace

bool can_cast_shadows(const Light& light, const Box& bounds) {
  return light.kind == LightKind::directional ||
         glm::distance(light.position, bounds.centre()) > 0.55 * glm::length(bounds.size());
}

std::shared_ptr<const ShadowMap> ShadowMapper::map(const Frame& casters, const Box& bounds,
                                                   const Light& light, Renderer& renderer,
                                                   bool reuse, bool culling) {
  const Rig rig{{side, side}, {{window_of(light, bounds)}}};
  const Style style{.all_two_sided = true, .culling = culling};
  Stencil stencil{.blots = tracker_.compare(casters, rig, style)};
  if (!stencil.blots || !stencil.blots->empty()) {
    if (!reuse) stencil.blots.reset();
    Views views({side, side}, 0, true, false);
    views.depths.push_back(stencil.blots ? map_->depths : Raster<float>({side, side}));
    renderer.draw(casters, rig, style, views, stencil);
    map_ = std::make_shared<ShadowMap>(ShadowMap{rig.lines[0].window, std::move(views.depths[0])});
  }
  tracker_.remember(casters, rig, style);
  return map_;
}

std::vector<Prism> shadow_changes(const ShadowMap& before, const ShadowMap& after,
                                  const Box& receivers) {
  // In texels, as the shaders have them: its filter's reach past a texel's edge, its step off the
  // surface, and its lean towards the light.
  constexpr double reach = 1.55;
  constexpr double step = 2.55;
  constexpr double lean = 1.5;
  const Window& window = after.window;
  const double farthest = receivers.transformed(window.window_from_world()).low.z;
  const glm::dvec3 up = glm::transpose(window.axes)[1];
  const double floor = (receivers.low.y - window.centre.y) / window.half_height;

  std::vector<Prism> prisms;
  for (const Box& texels : differing_texels(before.depths, after.depths)) {
    std::array<glm::dvec2, 4> rays{};
    double bottom = infinity;
    for (int k = 0; k < 4; ++k) {
      const glm::dvec2 corner = Box{texels.low - reach, texels.high + reach}.corner(k);
      rays[k] = (corner * (2.0 / side) - 1.0) * glm::dvec2(1, -1);
      // Nothing lies beyond where the rays pass below the lowest receiver.
      const double height = glm::dot(glm::dvec2(up), rays[k]);
      const double climb = up.z - height * window.perspective;
      bottom = std::min(bottom, climb > 1e-6 ? (floor - height) / climb : -infinity);
    }
    const double low = std::max({texels.low.z, bottom, farthest});
    const double texel = 2.0 / side / window.magnification(low);
    Prism& prism = prisms.emplace_back(Prism{.margin = step * texel});
    for (int k = 0; k < 8; ++k) {
      const double z = k < 4 ? low - lean * texel : std::max(low, texels.high.z);
      prism.corners[k] = {rays[k % 4] * (1 - z * window.perspective), z};
    }
  }
  return prisms;
}

}  // namespace epipole
