#include "render/bake/occlusion.h"

#include <algorithm>

#include "base/parallel.h"
#include "render/bake/tessellate.h"
#include "scene/primitives.h"

namespace epipole {
namespace {

constexpr int map_side = 320;
// Directions come from the six faces of a cube, each one rig of parallel views.
// The slopes are those of equal angles, 18 degrees apart.
constexpr std::array<float, 5> slopes{-0.7265F, -0.3249F, 0, 0.3249F, 0.7265F};

// In units of the bounding sphere, about its centre.
struct Probe {
  glm::vec3 position;
  // For a ball, its diameter in x.
  glm::vec3 normal;
  // For the front and the back: the weight of all directions, and of the open ones.
  std::array<float, 2> sky{};
  std::array<float, 2> open{};
};

// The probe is in the coordinates of the maps' window.
void look_through(const Views& maps, glm::vec3 position, glm::vec3 normal, bool two_sided,
                  Probe& probe) {
  constexpr float texel = 2.0F / map_side;
  for (int side = 0; side < (two_sided ? 2 : 1); ++side, normal = -normal) {
    const glm::vec3 start = position + normal * (0.9F * texel);
    for (std::size_t view = 0; view < maps.depths.size(); ++view) {
      const glm::vec2 lean(slopes[view % slopes.size()], slopes[view / slopes.size()]);
      // The cosine, times the solid angle of the direction's cell.
      const float length2 = 1 + glm::dot(lean, lean);
      const float weight = glm::dot(normal, glm::vec3(lean, 1)) * (1 + lean.x * lean.x) *
                           (1 + lean.y * lean.y) / (length2 * length2);
      if (weight <= 0) continue;
      const glm::vec2 at = ((glm::vec2(start) - lean * start.z) * glm::vec2(1, -1) + 1.0F) / texel;
      const bool outside = !(at.x >= 0 && at.y >= 0 && at.x < map_side && at.y < map_side);
      const bool open =
          outside || maps.depths[view].at(static_cast<int>(at.x), static_cast<int>(at.y)) <
                         start.z + texel / 2;
      probe.sky[side] += weight;
      probe.open[side] += open ? weight : 0;
    }
  }
}

// A ball looks every way. Those within `lift` of it are its neighbours, and hide nothing.
void look_around(const Views& maps, glm::vec3 position, float lift, Probe& probe) {
  constexpr float texel = 2.0F / map_side;
  for (std::size_t view = 0; view < maps.depths.size(); ++view) {
    const glm::vec2 lean(slopes[view % slopes.size()], slopes[view / slopes.size()]);
    const glm::vec2 at =
        ((glm::vec2(position) - lean * position.z) * glm::vec2(1, -1) + 1.0F) / texel;
    const glm::ivec2 place = glm::clamp(at, 0.0F, map_side - 1.0F);
    // A point on an open surface sees half of all directions.
    probe.sky[0] += 0.5F;
    probe.open[0] += maps.depths[view].at(place.x, place.y) < position.z + lift + 2 * texel ? 1 : 0;
  }
}

}  // namespace

bool blocks_light(const Draw& draw) {
  return draw.surface->material.transmission < 0.5F ||
         draw.surface->texture(Slot::transmission) != nullptr;
}

double edge_limit(const std::vector<Draw>& receivers, double radius) {
  constexpr double most_added = 400'000;
  for (double longest = radius / 28;; longest *= 1.5) {
    double added = 0;
    for (const Draw& draw : receivers) added += added_triangles(draw, longest);
    if (added <= most_added) return longest;
  }
}

void smooth_over_triangles(const Mesh& mesh, std::vector<float>& values) {
  std::vector<glm::vec2> sums(values.size(), glm::vec2(0));
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::uint32_t* const corners = &mesh.indices[i];
    const glm::vec2 sum(values[corners[0]] + values[corners[1]] + values[corners[2]], 3);
    for (int k = 0; k < 3; ++k) sums[corners[k]] += sum;
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = sums[i].x / sums[i].y;
}

std::vector<OccludedMesh> bake_occlusion(const std::vector<Draw>& receivers, const Frame& occluders,
                                         const Box& bounds, Renderer& renderer) {
  const double radius = glm::length(bounds.size()) / 2;
  // Wide enough for the sphere's shadow from the most slanted direction.
  const double unit = radius * 1.3;
  const double longest = edge_limit(receivers, radius);
  std::vector<OccludedMesh> result(receivers.size());
  std::vector<Probe> probes;
  // 1 or 2, or 0 for a ball.
  std::vector<char> sides;
  for (std::size_t i = 0; i < receivers.size(); ++i) {
    const Draw& draw = receivers[i];
    const Mesh& mesh = *(result[i].mesh = tessellate(draw, longest));
    const glm::mat3 turn = normal_matrix(draw.world_from_mesh);
    const bool is_balls = mesh.primitive == Primitive::points;
    const double scale = 2 * radius_scale(draw.world_from_mesh) / unit;
    for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
      probes.push_back(
          {(transform_point(draw.world_from_mesh, mesh.positions[v]) - bounds.centre()) / unit,
           is_balls ? glm::vec3(scale * radius_of(mesh, v), 0, 0)
                    : glm::normalize(turn * mesh.normals[v])});
    }
    sides.resize(probes.size(), is_balls ? 0 : draw.surface->material.two_sided ? 2 : 1);
  }

  Views maps({map_side, map_side}, slopes.size() * slopes.size(), true, false);
  for (int face = 0; face < 6; ++face) {
    glm::dvec3 back(0);
    back[face / 2] = face % 2 == 0 ? 1 : -1;
    const Window window{bounds.centre(), axes_facing(back, {0, 1, 0}), unit};
    Rig rig{{map_side, map_side}};
    for (const float rise : slopes)
      rig.lines.push_back({window, rise, {slopes.begin(), slopes.end()}});
    renderer.draw(occluders, rig, {.all_two_sided = true}, maps);
    const glm::mat3 turn = glm::transpose(window.axes);
    parallel_rows(static_cast<int>(probes.size()), [&](int i) {
      if (sides[i] == 0)
        return look_around(maps, turn * probes[i].position, probes[i].normal.x, probes[i]);
      look_through(maps, turn * probes[i].position, turn * probes[i].normal, sides[i] == 2,
                   probes[i]);
    });
  }

  // Of a two-sided face, the more open side is the one that will be seen.
  auto probe = probes.begin();
  for (OccludedMesh& baked : result) {
    baked.open_sky.resize(baked.mesh->positions.size());
    for (float& open : baked.open_sky) {
      open = std::max(probe->open[0] / (probe->sky[0] + 1e-9F),
                      probe->open[1] / (probe->sky[1] + 1e-9F));
      ++probe;
    }
    if (baked.mesh->primitive == Primitive::points) continue;
    for (int pass = 0; pass < 2; ++pass) smooth_over_triangles(*baked.mesh, baked.open_sky);
  }
  return result;
}

}  // namespace epipole
