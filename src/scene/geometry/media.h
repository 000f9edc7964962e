#pragma once

// Media are voxels or splats. Their mesh's positions are a few points that outline what is worth
// seeing, so that framing and the choice of cues need know nothing else of them.

#include <algorithm>
#include <functional>

#include "epipole/scene.h"
#include "scene/geometry/geometry.h"

namespace epipole {

inline bool is_medium(const Mesh& mesh) { return geometry_of(mesh).depth_pass == DepthPass::media; }
inline bool draws_medium(const Draw& draw) { return is_medium(*draw.mesh); }
inline bool has_media(const Frame& frame) { return std::ranges::any_of(frame.draws, draws_medium); }

/// Drops all that a medium does not use, and gives it the outline if it has none. Returns 0.
std::size_t repair_medium(Mesh& mesh, const std::function<std::vector<glm::vec3>()>& outline);

/// Holds the lowest and the highest level of each brick of a grid. Neighbouring bricks share a
/// layer of voxels, so that whatever is interpolated within a brick lies in its range.
struct Bricks {
  /// A brick is this many cells long.
  static constexpr int side = 4;

  explicit Bricks(const VoxelGrid& grid);

  glm::ivec3 size;
  std::vector<std::array<std::uint16_t, 2>> ranges;
};

/// Returns the transfer function at a value. There must be at least one point.
TransferPoint transfer_at(const std::vector<TransferPoint>& transfer, double value);

/// Returns the lowest value at which the opacity reaches that share of its largest.
double value_at_opacity(const std::vector<TransferPoint>& transfer, float share);

/// Returns the transfer function as the mode makes it. Isosurfaces and labels have only steps.
std::vector<TransferPoint> transfer_of_mode(const Voxels& voxels);

/// Returns 1 for each brick in which some level is more opaque than `least`, and 0 for the others.
std::vector<std::uint8_t> visible_bricks(const Voxels& voxels, const Bricks& bricks, float least);

/// Returns whether no plane leaves out this point of the mesh.
bool is_unclipped(const std::vector<glm::vec4>& planes, const glm::vec3& point);

/// Returns a sample of the splats that belong to the subject, and not to floaters or the sky.
std::vector<glm::vec3> subject_of(const Splats& splats);

}  // namespace epipole
