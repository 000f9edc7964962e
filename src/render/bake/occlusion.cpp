#include "render/bake/occlusion.h"

#include <algorithm>

#include "base/parallel.h"
#include "render/bake/tessellate.h"
#include "scene/geometry/geometry.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

constexpr int map_side = 320;
// Directions come from the six faces of a cube, each one rig of parallel views.
// The slopes are those of equal angles, 18 degrees apart.
constexpr std::array<float, 5> slopes{-0.7265F, -0.3249F, 0, 0.3249F, 0.7265F};

// A probe sums the sky that one vertex sees. Its lengths are in the units of the maps' focal plane,
// about the centre of the bounds.
struct Probe {
  glm::vec3 position;
  // The normal is 0 for a ball, which looks every way.
  glm::vec3 normal;
  // This is a ball's diameter. Anything closer than that is a neighbour, and hides nothing.
  float diameter;
  bool two_sided;
  // These sum the weights of all directions and of the unblocked ones, with x for the front and y
  // for the back.
  glm::vec2 sky{0};
  glm::vec2 open{0};

  [[nodiscard]] bool is_ball() const { return normal == glm::vec3(0); }

  // A two-sided face takes its more open side, as that is the one that will be seen.
  [[nodiscard]] float sky_visibility() const {
    const glm::vec2 part = open / (sky + 1e-9F);
    // A point on an open surface sees half of all directions.
    return is_ball() ? 2 * part[0] : two_sided ? std::max(part[0], part[1]) : part[0];
  }
};

// Tests a batch of probes against depth maps. It holds them in the coordinates of the maps' focal
// plane, as arrays that the compiler can vectorise.
class ProbeBatch {
 public:
  static constexpr std::size_t most = 2048;

  ProbeBatch(std::span<Probe> probes, const glm::mat3& turn) : probes_(probes) {
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const glm::vec3 position = turn * probes[i].position;
      const glm::vec3 normal = turn * probes[i].normal;
      for (int k = 0; k < 3; ++k) {
        position_[k][i] = position[k];
        normal_[k][i] = normal[k];
      }
      even_weight_[i] = probes[i].is_ball() ? 1 : 0;
      slack_[i] = probes[i].is_ball() ? probes[i].diameter + 2 * texel : texel / 2;
    }
  }

  void look_through(const Raster<float>& map, glm::vec2 lean) {
    // The dot product of `way` and a normal is the cosine times the solid angle of the direction's
    // cell.
    const float length2 = 1 + glm::dot(lean, lean);
    const glm::vec3 way =
        glm::vec3(lean, 1) * ((1 + lean.x * lean.x) * (1 + lean.y * lean.y) / (length2 * length2));
    Field weights;
    Field clearances;
    std::array<int, most> columns;
    std::array<int, most> rows;
    const std::size_t count = probes_.size();
    for (std::size_t i = 0; i < count; ++i) {
      weights[i] =
          normal_[0][i] * way.x + normal_[1][i] * way.y + normal_[2][i] * way.z + even_weight_[i];
      const float lift = std::copysign(0.9F * texel, weights[i]);
      const auto start = [&](int k) { return position_[k][i] + normal_[k][i] * lift; };
      // Adding 1 before the cast makes it round down just outside the map too.
      columns[i] = static_cast<int>((start(0) - lean.x * start(2) + 1) * (1 / texel) + 1) - 1;
      rows[i] = static_cast<int>((lean.y * start(2) - start(1) + 1) * (1 / texel) + 1) - 1;
      clearances[i] = start(2) + slack_[i];
    }
    for (std::size_t i = 0; i < count; ++i) {
      const bool inside = std::max<unsigned>(columns[i], rows[i]) < map_side;
      clearances[i] -= inside ? map.at(columns[i], rows[i]) : no_depth;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const float open = 0.5F + std::copysign(0.5F, clearances[i]);
      const float front = (std::abs(weights[i]) + weights[i]) / 2;
      const float back = front - weights[i];
      sky_[0][i] += front;
      sky_[1][i] += back;
      open_[0][i] += front * open;
      open_[1][i] += back * open;
    }
  }

  void add_to_probes() const {
    for (std::size_t i = 0; i < probes_.size(); ++i) {
      probes_[i].sky += glm::vec2(sky_[0][i], sky_[1][i]);
      probes_[i].open += glm::vec2(open_[0][i], open_[1][i]);
    }
  }

 private:
  static constexpr float texel = 2.0F / map_side;
  using Field = std::array<float, most>;

  std::span<Probe> probes_;
  std::array<Field, 3> position_;
  std::array<Field, 3> normal_;
  Field even_weight_;
  Field slack_;
  std::array<Field, 2> sky_{};
  std::array<Field, 2> open_{};
};

}  // namespace

bool blocks_light(const Draw& draw) {
  return draw.surface->material.transmission < 0.5F ||
         draw.surface->texture(Slot::transmission) != nullptr;
}

double edge_limit(const std::vector<Draw>& receivers, double radius) {
  constexpr double max_added = 400'000;
  for (double longest = radius / 28;; longest *= 1.5) {
    double added = 0;
    for (const Draw& draw : receivers) added += added_triangles(draw, longest);
    if (added <= max_added) return longest;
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
  // The maps are wide enough for the sphere's shadow from the most slanted direction.
  const double unit = radius * 1.3;
  const double longest = edge_limit(receivers, radius);
  std::vector<OccludedMesh> result(receivers.size());
  std::vector<Probe> probes;
  for (std::size_t i = 0; i < receivers.size(); ++i) {
    const Draw& draw = receivers[i];
    const Mesh& mesh = *(result[i].mesh = tessellate(draw, longest));
    const glm::mat3 turn = normal_matrix(draw.world_from_mesh);
    const bool is_balls = is_drawn_as_balls(mesh);
    const double scale = 2 * radius_scale(draw.world_from_mesh) / unit;
    for (std::size_t v = 0; v < mesh.positions.size(); ++v) {
      const glm::dvec3 place = transform_point(draw.world_from_mesh, mesh.positions[v]);
      const glm::vec3 normal = is_balls ? glm::vec3(0) : glm::normalize(turn * mesh.normals[v]);
      // The clamp keeps a texel's number within an int.
      probes.push_back({glm::clamp((place - bounds.centre()) / unit, -1e4, 1e4),
                        is_finite(normal) ? normal : glm::vec3(0),
                        is_balls ? static_cast<float>(scale * radius_of(mesh, v)) : 0,
                        draw.surface->material.two_sided});
    }
  }

  ViewImages maps({map_side, map_side}, slopes.size() * slopes.size(), ViewImages::Keeps::depth);
  for (int face = 0; face < 6; ++face) {
    glm::dvec3 back(0);
    back[face / 2] = face % 2 == 0 ? 1 : -1;
    const FocalPlane focal_plane{bounds.centre(), axes_facing(back, {0, 1, 0}), unit};
    Rig rig{{map_side, map_side}};
    for (const float rise : slopes)
      rig.lines.push_back({focal_plane, rise, {slopes.begin(), slopes.end()}});
    renderer.draw(occluders, rig, {.all_two_sided = true}, maps);
    parallel_for((probes.size() + ProbeBatch::most - 1) / ProbeBatch::most, [&](std::size_t i) {
      const auto rest = std::span(probes).subspan(i * ProbeBatch::most);
      ProbeBatch batch(rest.first(std::min(ProbeBatch::most, rest.size())),
                       glm::transpose(focal_plane.axes));
      for (std::size_t view = 0; view < maps.depths.size(); ++view)
        batch.look_through(maps.depths[view],
                           {slopes[view % slopes.size()], slopes[view / slopes.size()]});
      batch.add_to_probes();
    });
  }

  auto probe = probes.begin();
  for (OccludedMesh& baked : result) {
    std::vector<float> values(baked.mesh->positions.size());
    for (float& value : values) value = (probe++)->sky_visibility();
    const int smoothings = is_drawn_as_balls(*baked.mesh) ? 0 : 2;
    for (int pass = 0; pass < smoothings; ++pass) smooth_over_triangles(*baked.mesh, values);
    baked.sky_visibility = baked_on_cpu(std::move(values));
  }
  return result;
}

}  // namespace epipole
