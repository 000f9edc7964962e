#pragma once

#include "scene/geometry/media.h"

namespace epipole::media {

/// Holds what the kernels need of a transfer function, for one grid.
struct VoxelTables {
  /// The tables spread the grid's levels over this many entries.
  static constexpr int entries = 8192;

  VoxelTables(const Voxels& voxels, const Bricks& bricks);

  /// A level is cut down to `cap`, which is 1 for labels, and times this gives its entry.
  float entries_in_level = 1;
  int cap = 0xFFFF;
  /// For maximum intensity, an entry holds premultiplied RGBA. Otherwise it holds the sums of the
  /// extinction, and of the colours weighted by that, over all entries before it. Two entries then
  /// give the mean between any two levels, which is what keeps slices from showing as wood grain.
  std::vector<glm::vec4> colours;
  /// For labels, this has each level's colour.
  std::vector<glm::vec4> labels;
  /// No entry below this is visible.
  float onset = 0;
  /// Where entries change by less than this over two voxels, there is no surface to light.
  float noise = 0;
  /// Each brick has the number of bricks to the nearest visible one, along the axis on which that
  /// is farthest. Three bytes of padding follow.
  std::vector<std::uint8_t> distances;
  glm::ivec3 brick_counts;
  /// This holds the visible bricks, in the grid's indices.
  Box bounds;
};

}  // namespace epipole::media
