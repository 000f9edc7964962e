#pragma once

#include "render/bake/sky_maps.h"

namespace epipole {

/// Describes light that comes from far away.
struct DistantLight {
  glm::dvec3 towards{0, 1, 0};
  /// This is the radiance of white paint that faces the light.
  glm::vec3 colour{0};
};

/// Lists points that light falls on.
struct Receivers {
  std::vector<glm::vec3> places{};
  /// These are unit vectors. Without any, all points face upwards.
  std::vector<glm::vec3> normals{};
};

/// Returns the part of each channel that passes through a draw's surface and out again, on average.
glm::vec3 transmittance_of(const Draw& draw);

/// Returns how much radiance white paint at each receiver loses, as the casters hide the lights.
/// Each light counts as coming from the nearest of the directions that `options` give. Glass takes
/// a part of the light, by its colour. The casters must lie within `bounds`.
std::vector<glm::vec3> light_lost(const Frame& casters, const Box& bounds,
                                  std::span<const DistantLight> lights,
                                  const SkyMaps::Options& options, const Receivers& receivers,
                                  Renderer& renderer);

}  // namespace epipole
