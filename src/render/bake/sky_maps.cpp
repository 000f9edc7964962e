#include "render/bake/sky_maps.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/parallel.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

constexpr int map_side = 320;
constexpr std::size_t map_area = std::size_t{map_side} * map_side;
constexpr float map_texel = 2.0F / map_side;
// The slopes are those of equal angles, 15 degrees apart.
constexpr std::array<float, 6> slopes{-0.7673F, -0.4142F, -0.1317F, 0.1317F, 0.4142F, 0.7673F};
constexpr std::size_t maps_in_face = slopes.size() * slopes.size();
// A map stores z + 1 times this, and 0 where it shows nothing.
constexpr float depth_steps = 32'767;

// The cube is turned away from the world's axes. Otherwise the straight edges of built things would
// cross whole rows of directions at once, and leave bands.
glm::dmat3 axes_of_face(std::size_t face) {
  glm::dvec3 back(0);
  back[static_cast<int>(face / 2)] = face % 2 == 0 ? 1 : -1;
  return glm::mat3_cast(glm::angleAxis(0.7, glm::normalize(glm::dvec3(0.53, 0.76, 0.37)))) *
         axes_facing(back, {0, 1, 0});
}

class MapSink final : public ViewSink {
 public:
  explicit MapSink(std::vector<std::uint16_t>& maps) : maps_(maps) {}

  [[nodiscard]] bool wants_depth() const override { return true; }
  [[nodiscard]] bool wants_colour() const override { return false; }
  void take(const ViewRow& row) override {
    row.for_each_run(map_side, [&](const Run& run) {
      const float* const depths = row.depth + run.view * row.stride;
      std::uint16_t* const out =
          &maps_[(row.first_view + run.view) * map_area + std::size_t{map_side} * row.y];
      for (int x = run.first; x < run.end; ++x) {
        out[x] = static_cast<std::uint16_t>(
            static_cast<int>(std::min(std::max((depths[x] + 1) * depth_steps, 0.0F), 65'535.0F)));
      }
    });
  }

 private:
  std::vector<std::uint16_t>& maps_;
};

// A probe's lengths are in the maps' units, about the centre of the bounds.
struct Probe {
  glm::vec3 position;
  // The normal is 0 for a ball, which looks every way.
  glm::vec3 normal;
  // This is a ball's diameter. Anything closer than that is a neighbour, and hides nothing.
  float diameter;
};

// Sums the sky that some probes see, in arrays that the compiler can vectorise.
class ProbeBatch {
 public:
  static constexpr std::size_t most = 1024;

  explicit ProbeBatch(std::span<const Probe> probes) : probes_(probes) {
    for (std::size_t i = 0; i < probes.size(); ++i) {
      const bool is_ball = probes[i].normal == glm::vec3(0);
      even_weight_[i] = is_ball ? 1 : 0;
      slack_[i] = is_ball ? probes[i].diameter + 2 * map_texel : map_texel / 3;
    }
  }

  void turn_to(const glm::mat3& face_from_world) {
    for (std::size_t i = 0; i < probes_.size(); ++i) {
      const glm::vec3 position = face_from_world * probes_[i].position;
      const glm::vec3 normal = face_from_world * probes_[i].normal;
      for (int k = 0; k < 3; ++k) {
        position_[k][i] = position[k];
        normal_[k][i] = normal[k];
      }
    }
  }

  void look_through(const std::uint16_t* map, glm::vec2 lean) {
    // The dot product of `way` and a normal is the cosine times the solid angle of the direction's
    // cell.
    const float length2 = 1 + glm::dot(lean, lean);
    const glm::vec3 way =
        glm::vec3(lean, 1) * ((1 + lean.x * lean.x) * (1 + lean.y * lean.y) / (length2 * length2));
    Field weights;
    Field clearances;
    std::array<int, most> texels;
    const std::size_t count = probes_.size();
    for (std::size_t i = 0; i < count; ++i) {
      weights[i] =
          normal_[0][i] * way.x + normal_[1][i] * way.y + normal_[2][i] * way.z + even_weight_[i];
      const float lift = std::copysign(0.6F * map_texel, weights[i]);
      const auto start = [&](int k) { return position_[k][i] + normal_[k][i] * lift; };
      // The outermost texels are empty, and stand for all that lies beyond them.
      const auto whole = [](float place) {
        return std::min(std::max(static_cast<int>((place + 1) * (1 / map_texel)), 0), map_side - 1);
      };
      texels[i] =
          whole(start(0) - lean.x * start(2)) + map_side * whole(lean.y * start(2) - start(1));
      clearances[i] = std::max((start(2) + slack_[i] + 1) * depth_steps, 1.0F);
    }
    for (std::size_t i = 0; i < count; ++i) texels[i] = map[texels[i]];
    for (std::size_t i = 0; i < count; ++i) {
      const float open = 0.5F + std::copysign(0.5F, clearances[i] - static_cast<float>(texels[i]));
      const float front = (std::abs(weights[i]) + weights[i]) / 2;
      const float back = front - weights[i];
      sky_[0][i] += front;
      sky_[1][i] += back;
      open_[0][i] += front * open;
      open_[1][i] += back * open;
    }
  }

  [[nodiscard]] glm::vec2 sky_visibility(std::size_t i) const {
    const glm::vec2 part =
        glm::vec2(open_[0][i], open_[1][i]) / (glm::vec2(sky_[0][i], sky_[1][i]) + 1e-9F);
    // A point on an open surface sees half of all directions.
    return even_weight_[i] > 0 ? glm::vec2(2 * part.x) : part;
  }

 private:
  using Field = std::array<float, most>;

  std::span<const Probe> probes_;
  std::array<Field, 3> position_;
  std::array<Field, 3> normal_;
  Field even_weight_;
  Field slack_;
  // These sum the weights of all directions and of the unblocked ones, for the front and the back.
  std::array<Field, 2> sky_{};
  std::array<Field, 2> open_{};
};

}  // namespace

SkyMaps::SkyMaps(const Frame& occluders, const Box& bounds, bool blocks_from_behind,
                 Renderer& renderer)
    // The maps are wide enough for the bounding sphere's shadow from the most slanted direction.
    : centre_(bounds.centre()), unit_(glm::length(bounds.size()) / 2 * 1.28) {
  for (std::size_t face = 0; face < faces_.size(); ++face) {
    Rig rig{{map_side, map_side}};
    for (const float rise : slopes)
      rig.lines.push_back(
          {{centre_, axes_of_face(face), unit_}, rise, {slopes.begin(), slopes.end()}});
    faces_[face].resize(maps_in_face * map_area);
    MapSink sink(faces_[face]);
    renderer.draw(occluders, rig, {.scene_light_scale = 0, .all_two_sided = blocks_from_behind},
                  sink);
  }
}

double SkyMaps::texel() const { return unit_ * map_texel; }

void SkyMaps::look_from(const Mesh& mesh, const glm::dmat4& world_from_mesh,
                        std::vector<glm::vec2>& values) const {
  const std::size_t known = values.size();
  values.resize(mesh.positions.size());
  const glm::mat3 turn = normal_matrix(world_from_mesh);
  const bool is_balls = is_drawn_as_balls(mesh);
  const double scale = 2 * radius_scale(world_from_mesh) / unit_;
  parallel_for(
      (values.size() - known + ProbeBatch::most - 1) / ProbeBatch::most, [&](std::size_t k) {
        const std::size_t first = known + k * ProbeBatch::most;
        std::vector<Probe> probes;
        for (std::size_t v = first; v < std::min(first + ProbeBatch::most, values.size()); ++v) {
          const glm::dvec3 place = transform_point(world_from_mesh, mesh.positions[v]);
          const glm::vec3 normal = is_balls ? glm::vec3(0) : glm::normalize(turn * mesh.normals[v]);
          // The clamp keeps a texel's number within an int.
          probes.push_back({glm::clamp((place - centre_) / unit_, -1e4, 1e4),
                            is_finite(normal) ? normal : glm::vec3(0),
                            is_balls ? static_cast<float>(scale * radius_of(mesh, v)) : 0});
        }
        ProbeBatch batch(probes);
        for (std::size_t face = 0; face < faces_.size(); ++face) {
          batch.turn_to(glm::transpose(axes_of_face(face)));
          for (std::size_t map = 0; map < maps_in_face; ++map)
            batch.look_through(&faces_[face][map * map_area],
                               {slopes[map % slopes.size()], slopes[map / slopes.size()]});
        }
        for (std::size_t i = 0; i < probes.size(); ++i) values[first + i] = batch.sky_visibility(i);
      });
}

}  // namespace epipole
