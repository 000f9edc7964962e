#include "render/bake/occlusion.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "render/bake/sky_maps.h"
#include "render/bake/tessellate.h"
#include "render/bake/vertex_smoothing.h"
#include "scene/geometry/geometry.h"

namespace epipole {
namespace {

// Edges are first cut to this part of the scene's radius. Then they are halved wherever their ends
// differ by more than `max_step`, down to `finest_texels` texels of the sky maps.
constexpr double first_edge = 1.0 / 16;
constexpr float max_step = 0.09F;
constexpr double finest_texels = 1.6;
constexpr int max_rounds = 3;
// No round halves more edges than this.
constexpr std::size_t max_halved = 150'000;

// An edge is named by its middle, so that all meshes and seams that share it halve it together.
// Otherwise cracks would open.
using EdgeName = std::array<float, 3>;

// Holds a receiver's mesh as it is cut finer, and the values at its vertices.
struct Receiver {
  Draw draw;
  std::vector<glm::vec2> values{};
  // This is false once no edge is long enough to be halved.
  bool is_coarse = true;

  [[nodiscard]] double length(std::uint32_t a, std::uint32_t b) const {
    return glm::length(glm::dmat3(draw.world_from_mesh) *
                       glm::dvec3(draw.mesh->positions[a] - draw.mesh->positions[b]));
  }
  [[nodiscard]] EdgeName name(std::uint32_t a, std::uint32_t b, const glm::dvec3& origin) const {
    const glm::dvec3 sum =
        glm::dvec3(draw.mesh->positions[a]) + glm::dvec3(draw.mesh->positions[b]);
    const glm::vec3 middle = transform_point(draw.world_from_mesh, sum / 2.0) - origin;
    return {middle.x, middle.y, middle.z};
  }
  [[nodiscard]] float step(std::uint32_t a, std::uint32_t b) const {
    const glm::vec2 change = glm::abs(values[a] - values[b]);
    return draw.surface->material.two_sided ? std::max(change.x, change.y) : change.x;
  }
};

// Returns the names of a receiver's edges that are too long for the change along them.
std::vector<EdgeName> steep_edges(Receiver& receiver, double finest, const glm::dvec3& origin) {
  std::vector<EdgeName> names;
  const std::vector<std::uint32_t>& indices = receiver.draw.mesh->indices;
  if (!std::exchange(receiver.is_coarse, false)) return names;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::uint32_t a = indices[i];
    const std::uint32_t b = indices[i % 3 == 2 ? i - 2 : i + 1];
    const bool is_steep = receiver.step(a, b) > max_step;
    if ((receiver.is_coarse && !is_steep) || receiver.length(a, b) <= finest) continue;
    receiver.is_coarse = true;
    if (is_steep) names.push_back(receiver.name(a, b, origin));
  }
  return names;
}

// Returns false if there was nothing to halve, or too much.
bool halve_steep_edges(std::vector<Receiver>& receivers, const SkyMaps& maps,
                       const glm::dvec3& origin) {
  const double finest = finest_texels * maps.texel();
  std::vector<std::vector<EdgeName>> found(receivers.size());
  parallel_for(receivers.size(),
               [&](std::size_t i) { found[i] = steep_edges(receivers[i], finest, origin); });
  std::vector<EdgeName> steep;
  for (const auto& names : found) steep.insert(steep.end(), names.begin(), names.end());
  std::ranges::sort(steep);
  steep.erase(std::ranges::unique(steep).begin(), steep.end());
  if (steep.empty() || steep.size() > max_halved) return false;
  parallel_for(receivers.size(), [&](std::size_t i) {
    Receiver& receiver = receivers[i];
    if (!receiver.is_coarse) return;
    const auto finer = halve_edges(*receiver.draw.mesh, [&](std::uint32_t a, std::uint32_t b) {
      return receiver.length(a, b) > finest &&
             std::ranges::binary_search(steep, receiver.name(a, b, origin));
    });
    if (!finer) return;
    receiver.draw.mesh = finer;
    maps.look_from(*finer, receiver.draw.world_from_mesh, receiver.values);
  });
  return true;
}

}  // namespace

std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const Frame& occluders,
                                         const Box& bounds, Renderer& renderer,
                                         bool blocks_from_behind) {
  const SkyMaps maps(occluders, bounds, blocks_from_behind, renderer);
  const double longest = edge_limit(receivers, first_edge * glm::length(bounds.size()) / 2);
  std::vector<Receiver> baked(receivers.size());
  parallel_for(receivers.size(), [&](std::size_t i) {
    Draw& draw = baked[i].draw = receivers[i];
    draw.mesh = tessellate(draw, longest);
    maps.look_from(*draw.mesh, draw.world_from_mesh, baked[i].values);
  });
  for (int round = 0; round < max_rounds; ++round) {
    if (!halve_steep_edges(baked, maps, bounds.centre())) break;
  }

  std::vector<OccludedMesh> result(receivers.size());
  parallel_for(receivers.size(), [&](std::size_t i) {
    const auto& mesh = baked[i].draw.mesh;
    if (!is_drawn_as_balls(*mesh)) smooth_over_triangles(*mesh, baked[i].values);
    result[i] = {mesh, baked_on_cpu(std::move(baked[i].values))};
  });
  return result;
}

}  // namespace epipole
