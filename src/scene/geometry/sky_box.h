#pragma once

#include <optional>

#include "base/geometry.h"
#include "epipole/scene.h"

namespace epipole {

/// Names a draw that stands for the sky, and gives the bounds of all the others.
struct SkyBox {
  std::size_t draw = 0;
  Box contents;
};

/// Finds an unlit draw that holds all the others, and is much larger than they are.
std::optional<SkyBox> find_sky_box(const Frame& frame);

}  // namespace epipole
