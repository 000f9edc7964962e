#include "render/bake/occlusion.h"

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>

#include "base/parallel.h"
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

struct EdgeHash {
  std::size_t operator()(const EdgeName& name) const {
    const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(name);
    return (std::size_t{bits[0]} * 0x9E3779B1U + bits[1]) * 0x85EBCA77U + bits[2];
  }
};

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
    // Adding 0 turns -0 into 0.
    return {middle.x + 0.0F, middle.y + 0.0F, middle.z + 0.0F};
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
  std::unordered_set<EdgeName, EdgeHash> steep;
  for (const auto& names : found) steep.insert(names.begin(), names.end());
  if (steep.empty() || steep.size() > max_halved) return false;
  parallel_for(receivers.size(), [&](std::size_t i) {
    Receiver& receiver = receivers[i];
    if (!receiver.is_coarse) return;
    const auto finer = halve_edges(*receiver.draw.mesh, [&](std::uint32_t a, std::uint32_t b) {
      return receiver.length(a, b) > finest && steep.contains(receiver.name(a, b, origin));
    });
    if (!finer) return;
    receiver.draw.mesh = finer;
    maps.look_from(*finer, receiver.draw.world_from_mesh, receiver.values);
  });
  return true;
}

OccludedMesh smoothed(const std::shared_ptr<const Mesh>& mesh, std::vector<glm::vec2> values) {
  if (!is_drawn_as_balls(*mesh)) smooth_over_triangles(*mesh, values);
  return {mesh, baked_on_cpu(std::move(values))};
}

}  // namespace

std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const SkyMaps& maps) {
  const Box& bounds = maps.bounds();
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
    result[i] = smoothed(baked[i].draw.mesh, std::move(baked[i].values));
  });
  return result;
}

std::vector<OccludedMesh> bake_moving_occlusion(const std::vector<Draw>& receivers,
                                                const SkyMaps& own, const SkyMaps* still,
                                                double longest) {
  longest = edge_limit(receivers, longest);
  std::vector<OccludedMesh> result(receivers.size());
  parallel_for(receivers.size(), [&](std::size_t i) {
    const auto mesh = tessellate(receivers[i], longest);
    std::vector<glm::vec2> values;
    own.look_from(*mesh, receivers[i].world_from_mesh, values);
    if (still != nullptr) {
      std::vector<glm::vec2> among_still;
      still->look_from(*mesh, receivers[i].world_from_mesh, among_still);
      std::ranges::transform(values, among_still, values.begin(), std::multiplies{});
    }
    result[i] = smoothed(mesh, std::move(values));
  });
  return result;
}

}  // namespace epipole
