#pragma once

#include <memory>
#include <vector>

#include "epipole/resources.h"

namespace epipole {

/// How a frame is to look, apart from its own materials.
struct Style {
  /// Samples along each side of a pixel.
  int samples = 1;
  /// Linear, and not tone mapped. Alpha is 0 or 1.
  glm::vec4 background{0, 0, 0, 1};
  float exposure = 1;
  bool tone_mapping = true;

  /// Used in place of the frame's own. May be null.
  std::shared_ptr<const Environment> environment{};
  /// Degrees about +y, added to the environment's rotation.
  double environment_turn = 0;
  /// Scales the lights of the frame's draws. At 0 they are left out.
  float scene_light_scale = 1;
  /// These shine on every draw.
  std::vector<Light> lights{};
};

}  // namespace epipole
