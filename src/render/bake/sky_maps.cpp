#include "render/bake/sky_maps.h"

#include <algorithm>
#include <cassert>
#include <glm/gtc/quaternion.hpp>

#include "base/parallel.h"
#include "render/shading/constants.h"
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

std::vector<float> slopes_of(const std::optional<SkyMaps::Cone>& cone) {
  if (!cone) return {cpu::sky_slopes.begin(), cpu::sky_slopes.end()};
  std::vector<float> slopes(cone->count);
  for (int i = 0; i < cone->count; ++i)
    slopes[i] = static_cast<float>(cone->reach * ((2.0 * i + 1) / cone->count - 1));
  return slopes;
}

class MapSink final : public ViewSink {
 public:
  MapSink(std::span<cpu::SkyFace> faces, std::size_t side) : faces_(faces), side_(side) {}

  [[nodiscard]] bool wants_depth() const override { return true; }
  [[nodiscard]] bool wants_colour() const override { return false; }
  void take(const ViewRow& row) override {
    for (int view = 0; view < row.view_count; ++view) {
      const std::size_t map = row.first_view + view;
      const std::size_t maps_in_face = faces_[0].texels.size() / (side_ * side_);
      cpu::store_sky_depths(
          {row.depth + view * row.stride, side_},
          &faces_[map / maps_in_face].texels[(map % maps_in_face * side_ + row.y) * side_]);
    }
  }

 private:
  std::span<cpu::SkyFace> faces_;
  std::size_t side_;
};

}  // namespace

SkyMaps::SkyMaps(Frame occluders, const Box& bounds, const Options& options)
    // The maps are wide enough for the bounding sphere's shadow from the most slanted direction.
    : bounds_(bounds),
      unit_(glm::length(bounds.size()) / 2 * 1.28),
      side_(options.side),
      slopes_(slopes_of(options.cone)),
      faces_(options.cone ? 1 : 6) {
  Rig rig{{side_, side_}};
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    // A cone is rolled, for the same reason as the cube is turned.
    const glm::dmat3 axes =
        options.cone ? axes_facing(options.cone->axis, {0.37, 0.85, 0.21}) : axes_of_face(i);
    for (const float rise : slopes_)
      rig.lines.push_back({{bounds.centre(), axes, unit_}, rise, slopes_});
    faces_[i].face_from_world = glm::transpose(axes);
  }
  pending_ = {std::move(occluders),
              std::move(rig),
              {.scene_light_scale = 0, .all_two_sided = options.blocks_from_behind}};
}

void SkyMaps::draw(Renderer& renderer) {
  if (!pending_) return;
  for (cpu::SkyFace& face : faces_)
    face.texels.resize(slopes_.size() * slopes_.size() * side_ * side_);
  MapSink sink(faces_, side_);
  renderer.draw(pending_->frame, pending_->rig, pending_->style, sink);
  pending_.reset();
}

std::vector<glm::dvec3> SkyMaps::directions() const {
  std::vector<glm::dvec3> all;
  for (const cpu::SkyFace& face : faces_) {
    for (const float rise : slopes_) {
      for (const float slope : slopes_)
        all.emplace_back(glm::normalize(glm::vec3(slope, rise, 1) * face.face_from_world));
    }
  }
  return all;
}

void SkyMaps::dim(std::size_t map, std::span<const glm::vec3> places, glm::vec3 tint,
                  std::span<glm::vec3> light) const {
  const std::size_t count = slopes_.size();
  const cpu::SkyFace& face = faces_[map / (count * count)];
  const std::uint16_t* const texels = &face.texels[map % (count * count) * side_ * side_];
  const auto side = static_cast<float>(side_);
  const glm::mat3 texel_from_place =
      glm::mat3(side / 2, 0, 0, 0, -side / 2, 0, -slopes_[map % count] * side / 2,
                slopes_[map / count % count] * side / 2, sky_depth_steps) *
      face.face_from_world;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const glm::vec3 at =
        texel_from_place * places[i] + glm::vec3(side / 2, side / 2, sky_depth_steps);
    if (!(at.x >= 0 && at.y >= 0 && at.x < side && at.y < side)) continue;
    if (static_cast<float>(texels[static_cast<int>(at.y) * side_ + static_cast<int>(at.x)]) >
        std::max(at.z, 0.0F))
      light[i] *= tint;
  }
}

void SkyMaps::look_from(const Mesh& mesh, const glm::dmat4& world_from_mesh,
                        std::vector<glm::vec2>& values) const {
  assert(!pending_ && faces_.size() == 6);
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
