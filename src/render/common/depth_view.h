#pragma once

#include "epipole/scene.h"
#include "render/common/style.h"

namespace epipole {

/// Describes depth pictures that are still to be drawn.
struct DepthView {
  Frame frame;
  Rig rig;
  Style style;
};

/// Describes the depth pictures of a frame for the GPU renderer. The draws get unlit surfaces that
/// are opaque or cut out, so that it need not light them or sort their layers.
std::shared_ptr<const DepthView> defer_depths(Frame frame, Rig rig, Style style);

}  // namespace epipole
