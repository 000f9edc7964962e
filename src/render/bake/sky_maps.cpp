#include "render/bake/sky_maps.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/parallel.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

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
  MapSink(std::vector<std::uint16_t>& maps, std::size_t side) : maps_(maps), side_(side) {}

  [[nodiscard]] bool wants_depth() const override { return true; }
  [[nodiscard]] bool wants_colour() const override { return false; }
  void take(const ViewRow& row) override {
    for (int view = 0; view < row.view_count; ++view) {
      cpu::store_sky_depths({row.depth + view * row.stride, side_},
                            &maps_[((row.first_view + view) * side_ + row.y) * side_]);
    }
  }

 private:
  std::vector<std::uint16_t>& maps_;
  std::size_t side_;
};

}  // namespace

SkyMaps::SkyMaps(const Frame& occluders, const Box& bounds, Renderer& renderer,
                 const Options& options)
    // The maps are wide enough for the bounding sphere's shadow from the most slanted direction.
    : bounds_(bounds), unit_(glm::length(bounds.size()) / 2 * 1.28), side_(options.side) {
  const std::vector<float> slopes(cpu::sky_slopes.begin(), cpu::sky_slopes.end());
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    Rig rig{{side_, side_}};
    for (const float rise : slopes)
      rig.lines.push_back({{bounds.centre(), axes_of_face(i), unit_}, rise, slopes});
    faces_[i].face_from_world = glm::transpose(axes_of_face(i));
    faces_[i].texels.resize(slopes.size() * slopes.size() * side_ * side_);
    MapSink sink(faces_[i].texels, side_);
    renderer.draw(occluders, rig,
                  {.scene_light_scale = 0, .all_two_sided = options.blocks_from_behind}, sink);
  }
}

void SkyMaps::look_from(const Mesh& mesh, const glm::dmat4& world_from_mesh,
                        std::vector<glm::vec2>& values) const {
  const std::size_t known = values.size();
  values.resize(mesh.positions.size());
  const glm::mat3 turn = normal_matrix(world_from_mesh);
  const bool is_balls = is_drawn_as_balls(mesh);
  const double scale = 2 * radius_scale(world_from_mesh) / unit_;
  constexpr std::size_t batch = cpu::SkyProbe::batch;
  parallel_for((values.size() - known + batch - 1) / batch, [&](std::size_t k) {
    const std::size_t first = known + k * batch;
    std::vector<cpu::SkyProbe> probes;
    for (std::size_t v = first; v < std::min(first + batch, values.size()); ++v) {
      const glm::dvec3 place = transform_point(world_from_mesh, mesh.positions[v]);
      const glm::vec3 normal = is_balls ? glm::vec3(0) : glm::normalize(turn * mesh.normals[v]);
      // The clamp keeps a texel's number within an int.
      probes.push_back({glm::clamp((place - bounds_.centre()) / unit_, -1e4, 1e4),
                        is_finite(normal) ? normal : glm::vec3(0),
                        is_balls ? static_cast<float>(scale * radius_of(mesh, v)) : 0});
    }
    cpu::look_through_sky_maps(faces_, side_, probes, &values[first]);
  });
}

}  // namespace epipole
