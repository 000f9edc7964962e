#pragma once

#include "base/geometry.h"
#include "epipole/pipeline.h"
#include "render/common/changes.h"

namespace epipole {

/// Returns whether one shadow map can hold `bounds`. A light with a position must stand far enough
/// outside them.
bool can_cast_shadows(const Light& light, const Box& bounds);

/// Makes the shadow maps of one frame after another.
class ShadowMapper {
 public:
  /// Unless `blocks_from_behind` is set, light passes through the backs of one-sided faces.
  /// With `defers`, the maps are left for the GPU renderer to draw.
  explicit ShadowMapper(bool blocks_from_behind = true, bool defers = false)
      : blocks_from_behind_(blocks_from_behind), defers_(defers) {}

  /// Returns what `light` sees of the casters, which must lie within the sphere around `bounds`.
  /// With reuse, only what has changed since the last call is drawn. If nothing has, the same map
  /// is returned. The light's angular radius must be the same in each call.
  std::shared_ptr<const ShadowMap> map(Frame casters, const Box& bounds, const Light& light,
                                       Renderer& renderer, const Accelerations& accelerations = {},
                                       double radius_degrees = 0);

 private:
  bool blocks_from_behind_;
  bool defers_;
  std::shared_ptr<const ShadowMap> map_;
  ChangeTracker tracker_;
};

}  // namespace epipole
