#pragma once

#include "render/common/staging.h"
#include "render/cpu/raster/sample_line.h"

namespace epipole::cpu {

/// Names the draws of a frame that are to be staged.
struct StagedDraws {
  const Frame& frame;
  std::span<const std::uint32_t> surface_of_draw;
  /// These are sorted by surface.
  std::span<const std::uint32_t> numbers;
  /// These bound all of the frame's draws, in focal-plane coordinates.
  Box bounds;
};

/// Fills the stage's grid, vertices and triangles, reusing their memory. Call stage_surfaces()
/// first. With culling, triangles outside the cull volume are left out, and vertices that only they
/// use are undefined. The lines must share one focal plane.
void stage_geometry(const StagedDraws& chosen, std::span<const ViewLine> lines,
                    glm::ivec2 view_size, const CullVolume& cull_volume, ResourceCache& cache,
                    Stage& stage);

/// Cuts away what lies at a z above `nearest`. Triangles stay sorted by surface.
void clip_to_near_plane(float nearest, Stage& stage);

}  // namespace epipole::cpu
