#include "render/bake/lamp_shadows.h"

#include "render/bake/casters.h"
#include "render/common/depth_view.h"
#include "render/shading/constants.h"
#include "scene/geometry/geometry.h"

namespace epipole {
namespace {

// The faces are turned as in_cube_face() expects. Their focal planes lie `distance` metres away.
Rig cube_around(const glm::dvec3& lamp, double distance, int side) {
  const glm::dmat3 world(1);
  Rig rig{{side, side}};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const double sign = face % 2 == 0 ? -1 : 1;
    const glm::dmat3 axes(sign * world[(axis + 1) % 3], world[(axis + 2) % 3], sign * world[axis]);
    rig.lines.push_back(
        {{lamp - axes[2] * distance, axes, distance * cube_face_reach, 1, cube_face_reach}});
  }
  return rig;
}

// Writes the views of a cube side by side, into one lamp's rows of LampShadows::depths.
class CubeSink final : public ViewSink {
 public:
  CubeSink(const Rig& rig, int first_row, Raster<float>& depths)
      : rig_(rig), first_row_(first_row), depths_(depths) {}

  [[nodiscard]] bool wants_depth() const override { return true; }
  [[nodiscard]] bool wants_colour() const override { return false; }
  void take(const ViewRow& row) override {
    const FocalPlane& plane = rig_.lines[row.line].focal_plane;
    const auto scale = static_cast<float>(plane.half_height);
    const auto offset = static_cast<float>(plane.distance(0));
    float* const out = &depths_.at(row.line * rig_.view_size.x, first_row_ + row.y);
    for (int x = 0; x < rig_.view_size.x; ++x) out[x] = row.depth[x] * scale - offset;
  }

 private:
  const Rig& rig_;
  int first_row_;
  Raster<float>& depths_;
};

}  // namespace

Frame LampShadowMapper::casters_for(const glm::dvec3& lamp) {
  Frame frame{casters_};
  std::erase_if(frame.draws, [&](const Draw& draw) {
    return glows(draw) &&
           bounds_.get(draw.mesh, bounds_of).transformed(draw.world_from_mesh).contains(lamp);
  });
  return frame;
}

std::shared_ptr<const LampShadows> LampShadowMapper::map(const std::vector<Draw>& casters,
                                                         const Box& bounds,
                                                         const std::vector<glm::dvec3>& lamps,
                                                         Renderer& renderer) {
  if (maps_ && maps_->positions == lamps && same_casters(casters, casters_)) return maps_;
  maps_.reset();
  casters_ = casters;
  bounds_.sweep();
  const int side = lamps.size() == 1 ? 1024 : 512;
  // Backs let light through, so that a lamp shines out of a solid bulb.
  const Style style{.scene_light_scale = 0};
  LampShadows made{lamps, nullptr};
  Raster<float> depths(defers_ ? glm::ivec2(0) : glm::ivec2(6, lamps.size()) * side);
  for (int i = 0; i < std::ssize(lamps); ++i) {
    const Rig rig = cube_around(lamps[i], 0.1 * glm::length(bounds.size()), side);
    if (defers_) {
      made.deferred.push_back(defer_depths(casters_for(lamps[i]), rig, style));
    } else {
      CubeSink sink(rig, i * side, depths);
      renderer.draw(casters_for(lamps[i]), rig, style, sink);
    }
  }
  if (!defers_) made.depths = baked_on_cpu(std::move(depths));
  return maps_ = std::make_shared<LampShadows>(std::move(made));
}

}  // namespace epipole
