#pragma once

#include <array>

#include "base/geometry.h"
#include "render/common/baked.h"

namespace epipole {

/// What lies within `margin` of the corners' hull, in the coordinates of a shadow map's focal
/// plane.
struct Prism {
  std::array<glm::dvec3, 8> corners;
  double margin;
};

/// They hold all points within `receivers`, in the world, that two maps of one focal plane shade
/// differently.
std::vector<Prism> shadow_changes(const ShadowMap& before, const ShadowMap& after,
                                  const Box& receivers);

}  // namespace epipole
