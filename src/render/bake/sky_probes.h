#pragma once

// These are the inner loops of SkyMaps. Lengths are in halves of a map's width, about its centre.

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace epipole::cpu {

/// The views of each face have these slopes and rises, which are 15 degrees apart.
inline constexpr std::array<float, 6> sky_slopes{-0.7673F, -0.4142F, -0.1317F,
                                                 0.1317F,  0.4142F,  0.7673F};

/// Holds the depth maps of the parallel views through one face of a cube, one after another.
struct SkyFace {
  glm::mat3 face_from_world{1};
  std::vector<std::uint16_t> texels{};
};

/// Describes a point whose view of the sky is wanted.
struct SkyProbe {
  static constexpr std::size_t batch = 1024;

  glm::vec3 position;
  /// The normal is 0 for a ball, which looks every way.
  glm::vec3 normal;
  /// This is a ball's diameter. Anything closer than that is a neighbour, and hides nothing.
  float diameter;
};

/// Converts a row of z to texels.
void store_sky_depths(std::span<const float> depths, std::uint16_t* texels);

/// Writes the sky visibility of at most SkyProbe::batch probes. The maps have `side` texels a side.
void look_through_sky_maps(std::span<const SkyFace> faces, int side,
                           std::span<const SkyProbe> probes, glm::vec2* values);

}  // namespace epipole::cpu
