#pragma once

#include "base/geometry.h"
#include "display/rig.h"
#include "epipole/pipeline.h"
#include "render/style.h"

namespace epipole {

/// Chooses between the scene's lights and the studio's, which follows the camera round the scene.
class LightingDesk {
 public:
  /// Sets the style's lights and environment. `turn` is the turntable's, in degrees.
  void apply(Lighting lighting, const Frame& frame, const Box& bounds, const Window& window,
             double turn, Style& style);

 private:
  std::shared_ptr<const Environment> studio_;
};

}  // namespace epipole
