#pragma once

#include "epipole/scene.h"
#include "render/common/style.h"

namespace epipole {

/// Describes a depth picture of one view that is still to be drawn.
struct DepthView {
  Frame frame;
  Rig rig;
  Style style;
};

}  // namespace epipole
