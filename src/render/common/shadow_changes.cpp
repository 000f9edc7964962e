#include "render/common/shadow_changes.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

#include <functional>
#include "render/shading/constants.h"

namespace epipole {
namespace {

// Returns a box around the columns, rows and depths of the texels that differ in each square tile.
// A point nearer or farther than both of a texel's depths compares the same way with each.
std::vector<Box> differing_texels(const Raster<float>& before, const Raster<float>& after) {
  constexpr int tile = 8;
  const int side = after.width();
  assert(before.size() == after.size() && side % tile == 0);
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

std::vector<Prism> shadow_changes(const ShadowMap& before, const ShadowMap& after,
                                  const Box& receivers) {
  // These are in texels, with a little room for rounding. The filter reaches one and a half past a
  // texel's edge.
  constexpr double reach = 1.55;
  constexpr double step = shadow_normal_offset + 0.05;
  constexpr double lean = shadow_depth_bias;
  const int side = after.depths->on_cpu().width();
  const FocalPlane& focal_plane = after.focal_plane;
  const double farthest = receivers.transformed(focal_plane.focal_from_world()).low.z;
  const glm::dvec3 up = glm::transpose(focal_plane.axes)[1];
  const double floor = (receivers.low.y - focal_plane.centre.y) / focal_plane.half_height;

  std::vector<Prism> prisms;
  for (const Box& texels : differing_texels(before.depths->on_cpu(), after.depths->on_cpu())) {
    std::array<glm::dvec2, 4> rays{};
    double bottom = infinity;
    for (int k = 0; k < 4; ++k) {
      const glm::dvec2 corner = Box{texels.low - reach, texels.high + reach}.corner(k);
      rays[k] = (corner * (2.0 / side) - 1.0) * glm::dvec2(1, -1);
      // Nothing lies beyond where the rays pass below the lowest receiver.
      const double height = glm::dot(glm::dvec2(up), rays[k]);
      const double climb = up.z - height * focal_plane.perspective;
      bottom = std::min(bottom, climb > 1e-6 ? (floor - height) / climb : -infinity);
    }
    const double low = std::max({texels.low.z, bottom, farthest});
    const double texel = 2.0 / side / focal_plane.magnification(low);
    Prism& prism = prisms.emplace_back(Prism{.margin = step * texel});
    for (int k = 0; k < 8; ++k) {
      const double z = k < 4 ? low - lean * texel : std::max(low, texels.high.z);
      prism.corners[k] = {rays[k % 4] * (1 - z * focal_plane.perspective), z};
    }
  }
  return prisms;
}

std::vector<Box> ground_changes(const GroundShadow& before, const GroundShadow& after) {
  constexpr int tile = 16;
  const glm::ivec2 size = after.texels.size();
  const auto place_of = [&](glm::dvec2 texel) {
    const glm::dvec2 offset = (texel * 2.0 / glm::dvec2(size) - 1.0) * after.half_size;
    return after.centre + glm::dvec3(offset.x, 0, offset.y);
  };
  const glm::ivec2 tiles = (size + tile - 1) / tile;
  std::vector<Box> boxes(static_cast<std::size_t>(tiles.x) * tiles.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      if (before.texels.at(x, y) == after.texels.at(x, y)) continue;
      // Filtering spreads a texel to the middles of its neighbours.
      Box& box = boxes[y / tile * tiles.x + x / tile];
      box.add(place_of(glm::dvec2(x, y) - 0.6));
      box.add(place_of(glm::dvec2(x, y) + 1.6));
    }
  }
  std::erase_if(boxes, std::mem_fn(&Box::empty));
  return boxes;
}

}  // namespace epipole
