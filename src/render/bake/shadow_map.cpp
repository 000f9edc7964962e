#include "render/bake/shadow_map.h"

#include "render/common/depth_view.h"

namespace epipole {
namespace {

// A wide light gets a coarser map, whose filter is about as wide as a penumbra within the scene.
int side_for(double radius_degrees) {
  return 8 * static_cast<int>(std::clamp(160 / std::max(radius_degrees, 0.1), 16.0, 192.0));
}

FocalPlane plane_of(const Light& light, const Box& bounds) {
  // The extra 1.2% leaves a margin of empty texels.
  const double radius = glm::length(bounds.size()) / 2 * 1.012;
  FocalPlane focal_plane{bounds.centre(), axes_facing(-light.direction, {0, 1, 0}), radius};
  if (light.kind != LightKind::directional) {
    const glm::dvec3 back = light.position - bounds.centre();
    focal_plane.axes = axes_facing(back, {0, 1, 0});
    focal_plane.perspective = std::tan(std::asin(radius / glm::length(back)));
    focal_plane.half_height = glm::length(back) * focal_plane.perspective;
  }
  return focal_plane;
}

}  // namespace

bool can_cast_shadows(const Light& light, const Box& bounds) {
  return light.kind == LightKind::directional ||
         glm::distance(light.position, bounds.centre()) > 0.55 * glm::length(bounds.size());
}

std::shared_ptr<const ShadowMap> ShadowMapper::map(Frame casters, const Box& bounds,
                                                   const Light& light, Renderer& renderer,
                                                   const Accelerations& accelerations,
                                                   double radius_degrees) {
  const int shadow_side = side_for(radius_degrees);
  const Rig rig{{shadow_side, shadow_side}, {{plane_of(light, bounds)}}};
  const Style style{.all_two_sided = blocks_from_behind_, .culling = accelerations.culling};
  PixelMask pixel_mask{.dirty_boxes = tracker_.compare(casters, rig, style)};
  const bool has_changed = !pixel_mask.dirty_boxes || !pixel_mask.dirty_boxes->empty();
  if (has_changed && defers_) {
    map_ = std::make_shared<ShadowMap>(
        ShadowMap{rig.lines[0].focal_plane, nullptr, defer_depths(casters, rig, style)});
  } else if (has_changed) {
    if (!accelerations.reuse) pixel_mask.dirty_boxes.reset();
    ViewImages views(rig.view_size, 1, ViewImages::Keeps::depth);
    if (pixel_mask.dirty_boxes) {
      views.depths[0] = map_->depths->on_cpu();
      for (int y = 0; y < shadow_side; ++y) views.drawn.forget(0, y);
    }
    renderer.draw(casters, rig, style, views, pixel_mask);
    map_ = std::make_shared<ShadowMap>(
        ShadowMap{rig.lines[0].focal_plane, baked_on_cpu(std::move(views.depths[0]))});
  }
  tracker_.remember(std::move(casters.draws), rig, style);
  return map_;
}

}  // namespace epipole
