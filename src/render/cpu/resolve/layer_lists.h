#pragma once

#include "render/cpu/resolve/resolve.h"

namespace epipole::cpu {

/// Holds the see-through layers at each sample of one view's row of pixels, sorted from the front.
/// Neighbouring samples form a block as wide as a vector, so that a span is sorted into all their
/// lists at once.
struct LayerLists {
  /// Holds the lists of one block. A layer is a vector of the bits of nearness, and one of ids.
  /// Both are zero in a lane whose list has ended.
  struct alignas(64) Block {
    /// Spans that lie side by side gather in this layer, and are then sorted in together.
    std::array<std::int32_t, 2 * max_lanes> pending{};
    /// A lane is not zero if one of its layers has holes in its colour map.
    std::array<std::int32_t, max_lanes> has_holes{};
    Buffer<std::int32_t> values;
    /// This many values fit.
    std::size_t room = 0;
    /// This is the length of the longest list.
    std::size_t depth = 0;
  };

  /// Layers behind those that let less than this much light through may be left out.
  static constexpr float least_light = 1e-4F;

  /// No list needs more layers than this.
  std::size_t enough = std::numeric_limits<std::size_t>::max();
  /// The blocks are in the order of the keys.
  std::vector<Block> blocks;
  /// These columns of samples hold all the layers.
  Extent columns;

  /// Adds the samples of `spans` to one row. Those behind its keys are dropped as they are sorted
  /// in.
  void add(const Stage& stage, const Band& band, const Spans& spans, const KeyRows& rows, int row);
};

/// If the segments lie many deep, sorts them roughly from the front, which makes add() quick.
void sort_deep_segments(int columns, Segments& segments, Segments& spare);

}  // namespace epipole::cpu
