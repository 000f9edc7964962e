#pragma once

#include "base/derived_cache.h"
#include "base/geometry.h"
#include "epipole/pipeline.h"
#include "epipole/rig.h"
#include "render/common/style.h"

namespace epipole {

/// Chooses between the scene's lights and the studio's, which follows the camera round the scene.
class LightChooser {
 public:
  /// Sets the style's lights, key light and environment. `turn` is the turntable's, in degrees.
  void apply(Lighting lighting, const Frame& frame, const Box& bounds,
             const FocalPlane& focal_plane, double turn, Style& style);

 private:
  void choose_key(const Frame& frame, const Box& bounds, const FocalPlane& focal_plane,
                  Style& style);

  std::shared_ptr<const Environment> studio_;
  bool is_dim_ = false;
  DerivedCache<Environment, glm::dvec3> brightest_sides_;
};

}  // namespace epipole
