#include "render/bake/occlusion.h"

#include <algorithm>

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

// An edge is named by a hash of its middle, so that all meshes and seams that share it halve it
// together. Otherwise cracks would open. A clash of names only halves an edge without need.
constexpr int name_bits = 25;
constexpr std::uint32_t too_short = ~0U;

std::uint32_t name_of(const glm::vec3& from, const glm::vec3& to) {
  // Adding 0 turns -0 into 0.
  const glm::u64vec3 bits = glm::floatBitsToUint(from + to + 0.0F);
  return static_cast<std::uint32_t>((bits.x * 0x9E3779B97F4A7C15U + bits.y * 0xC2B2AE3D27D4EB4FU +
                                     bits.z * 0x165667B19E3779F9U) >>
                                    (64 - name_bits));
}

// Holds a receiver's mesh as it is cut finer, and the values at its vertices.
struct Receiver {
  Draw draw;
  std::vector<glm::vec2> values{};
  // These are the vertices, relative to the scene's centre.
  std::vector<glm::vec3> places{};
  // Each corner has the name of the edge to the next one, or `too_short`.
  std::vector<std::uint32_t> names{};
  // These name the edges that are too long for the change along them, in shares of the mesh.
  std::vector<std::vector<std::uint32_t>> steep{};
  // This is true until the edges of the present mesh have been named.
  bool is_new = true;
};

void name_edges(Receiver& receiver, float finest, const glm::dvec3& origin) {
  receiver.steep.clear();
  if (!std::exchange(receiver.is_new, false)) return;
  const Mesh& mesh = *receiver.draw.mesh;
  std::vector<glm::vec3>& places = receiver.places;
  for (std::size_t v = places.size(); v < mesh.positions.size(); ++v)
    places.emplace_back(transform_point(receiver.draw.world_from_mesh, mesh.positions[v]) - origin);
  const bool two_sided = receiver.draw.surface->material.two_sided;
  receiver.names.assign(mesh.indices.size(), too_short);
  constexpr std::size_t share = std::size_t{3} * 16'384;
  receiver.steep.resize((mesh.indices.size() + share - 1) / share);
  parallel_for(receiver.steep.size(), [&](std::size_t part) {
    for (std::size_t i = part * share; i < std::min((part + 1) * share, mesh.indices.size());
         i += 3) {
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t a = mesh.indices[i + k];
        const std::uint32_t b = mesh.indices[i + (k + 1) % 3];
        const glm::vec3 edge = places[a] - places[b];
        if (!(glm::dot(edge, edge) > finest * finest)) continue;
        receiver.names[i + k] = name_of(places[a], places[b]);
        const glm::vec2 change = receiver.values[a] - receiver.values[b];
        if (std::abs(change.x) > max_step || (two_sided && std::abs(change.y) > max_step))
          receiver.steep[part].push_back(receiver.names[i + k]);
      }
    }
  });
}

// Returns false if there was nothing to halve, or too much.
bool halve_steep_edges(std::vector<Receiver>& receivers, const SkyMaps& maps,
                       const glm::dvec3& origin) {
  const auto finest = static_cast<float>(finest_texels * maps.texel());
  parallel_for(receivers.size(), [&](std::size_t i) { name_edges(receivers[i], finest, origin); });
  std::vector<bool> is_steep(std::size_t{1} << name_bits);
  std::size_t count = 0;
  for (const Receiver& receiver : receivers) {
    for (const auto& names : receiver.steep) {
      for (const std::uint32_t name : names) {
        count += is_steep[name] ? 0 : 1;
        is_steep[name] = true;
      }
    }
  }
  if (count == 0 || count > max_halved) return false;
  parallel_for(receivers.size(), [&](std::size_t i) {
    Receiver& receiver = receivers[i];
    std::vector<std::uint8_t> marks(receiver.names.size());
    std::ranges::transform(receiver.names, marks.begin(), [&](std::uint32_t name) {
      return name != too_short && is_steep[name] ? 1 : 0;
    });
    const auto finer = halve_edges(*receiver.draw.mesh, std::move(marks));
    if (!finer) return;
    receiver.draw.mesh = finer;
    receiver.is_new = true;
    maps.look_from(*finer, receiver.draw.world_from_mesh, receiver.values);
  });
  return true;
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
    const std::shared_ptr<const Mesh>& mesh = baked[i].draw.mesh;
    if (!is_drawn_as_balls(*mesh)) smooth_over_triangles(*mesh, baked[i].values);
    result[i] = {mesh, baked_on_cpu(std::move(baked[i].values))};
  });
  return result;
}

}  // namespace epipole
