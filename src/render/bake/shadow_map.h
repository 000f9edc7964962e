#pragma once

#include "base/geometry.h"
#include "epipole/pipeline.h"
#include "render/common/changes.h"

namespace epipole {

/// Whether a light with a position stands far enough outside `bounds` for one map to hold them.
bool can_cast_shadows(const Light& light, const Box& bounds);

/// Makes the shadow maps of one frame after another.
class ShadowMapper {
 public:
  /// What `light` sees of the casters, which lie within the sphere around `bounds`. With reuse,
  /// only what has changed since the last call is drawn; if nothing has, it is the same map.
  std::shared_ptr<const ShadowMap> map(const Frame& casters, const Box& bounds, const Light& light,
                                       Renderer& renderer, const Accelerations& accelerations = {});

 private:
  std::shared_ptr<const ShadowMap> map_;
  ChangeTracker tracker_;
};

}  // namespace epipole
