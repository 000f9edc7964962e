#pragma once

#include "render/common/resource_cache.h"
#include "render/cpu/raster/spans.h"

namespace epipole::cpu {

/// Lists the draws that may show in some rows of pixels. They are sorted by surface.
struct Slab {
  Extent rows;
  std::vector<std::uint32_t> draws;
};

/// Holds a frame's draws in the portions that are staged at one time.
struct Slabs {
  /// A slab's rows begin at a multiple of this, so that it holds whole bands.
  static constexpr int row_step = 8;

  std::vector<Slab> slabs;
  /// These bound all draws, in focal-plane coordinates.
  Box bounds;
};

/// Returns one slab for nearly every frame. Very many small draws get several if `may_cull` is set,
/// which bounds the stage's memory. The lines must share one focal plane.
Slabs find_slabs(const Frame& frame, std::span<const std::uint32_t> surface_of_draw,
                 std::span<const ViewLine> lines, int height, bool may_cull, ResourceCache& cache);

}  // namespace epipole::cpu
