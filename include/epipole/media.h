#pragma once

// Voxels and Gaussian splats are see-through media. A Mesh holds one or the other, and is then
// cached and drawn like any other. Their colours are sRGB, and are blended as they are stored. This
// header is provisional: it may change in a later release.

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <vector>

namespace epipole {

/// Holds the values of a scan on a regular grid, which has at least two voxels along each side.
struct VoxelGrid {
  glm::ivec3 size{0};
  /// The first index runs fastest.
  std::vector<std::uint16_t> levels{};
  /// A voxel's value is `lowest` plus its level times `step`, which is positive.
  double lowest = 0;
  double step = 1;
  /// The columns lead from one voxel to the next along each index, in the mesh's coordinates. They
  /// may be sheared or mirrored. The first voxel's middle is the origin.
  glm::mat3 axes{1};
};

/// Says what one value looks like.
struct TransferPoint {
  double value = 0;
  glm::vec3 colour{1};
  /// The part of the light that a layer of Voxels::opacity_length stops, from 0 to 1.
  float opacity = 0;

  bool operator==(const TransferPoint&) const = default;
};

enum class VoxelMode : std::uint8_t {
  composite,   ///< The voxels are lit, and hide what lies behind them.
  maximum,     ///< Each ray shows its brightest voxel, unlit.
  isosurface,  ///< A lit surface stands where the opacity reaches half of its largest.
  labels,      ///< Level 0 is empty, and each other level is a solid in its value's colour.
};

/// Describes a scan, and how it is to look.
struct Voxels {
  std::shared_ptr<const VoxelGrid> grid{};
  /// The values must not fall. Colour and opacity are linear between points, and constant beyond.
  std::vector<TransferPoint> transfer{};
  VoxelMode mode = VoxelMode::composite;
  /// This length is in the mesh's units.
  float opacity_length = 1;
  /// A point p of the mesh is left out if dot(plane, (p, 1)) is positive for any of these.
  std::vector<glm::vec4> clip_planes{};
};

/// Describes one Gaussian. One with a number that is not finite is not drawn.
struct Splat {
  glm::vec3 position{0};
  float opacity = 1;
  /// The quaternion is x, y, z and w, and may have any length.
  glm::vec4 rotation{0, 0, 0, 1};
  /// These are the standard deviations along its own axes.
  glm::vec3 scale{1};
  glm::vec3 colour{1};
};

/// Holds a capture made of Gaussians, which no light changes.
struct Splats {
  /// A coefficient of 1 is stored as this.
  static constexpr float harmonic_unit = 4096;

  std::vector<Splat> items{};
  /// Spherical harmonics up to this degree, from 0 to 3, add to the colours.
  int degree = 0;
  /// Each splat has red, green and blue for each of its coefficient_count() harmonics, in the order
  /// of KHR_gaussian_splatting.
  std::vector<std::int16_t> harmonics{};
  /// This says that a splat grows fainter when it is widened to a pixel.
  bool is_anti_aliased = false;

  [[nodiscard]] std::size_t coefficient_count() const {
    return static_cast<std::size_t>(degree) * (degree + 2);
  }
};

}  // namespace epipole
