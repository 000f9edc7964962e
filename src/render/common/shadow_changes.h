#pragma once

#include <array>

#include "base/geometry.h"
#include "render/common/baked.h"

namespace epipole {

/// A prism holds what lies within `margin` of its corners' hull, in the coordinates of a shadow
/// map's focal plane.
struct Prism {
  std::array<glm::dvec3, 8> corners;
  double margin;
};

/// Returns prisms that hold all points that two maps with the same focal plane shade differently.
/// Only points within `receivers`, which is in world coordinates, count.
std::vector<Prism> shadow_changes(const ShadowMap& before, const ShadowMap& after,
                                  const Box& receivers);

/// Returns boxes in the world around all that looks different on a ground. The two must have the
/// same place and size.
std::vector<Box> ground_changes(const GroundShadow& before, const GroundShadow& after);

}  // namespace epipole
