#pragma once

#include "render/cpu/resolve/layer_lists.h"

namespace epipole::cpu {

/// Blends transparent surfaces. The layers of each sample are sorted separately, so crossing panes
/// come out right in every view.
class Layers {
 public:
  /// A list of up to this many layers is never cut short.
  static constexpr std::size_t few = 8;

  /// Returns whether hidden layers may be left out. What lies behind faint layers may still give
  /// the depth, and linear light may be very bright.
  static bool may_cut(const Queues& queues) {
    return queues.row_buffer.nearness == nullptr && !queues.context.stage->style->linear;
  }

  /// Call it before each band that has layers.
  void begin_band(const Queues& queues);

  /// Collects the samples of `spans` for one row.
  void add(const ShadingContext& context, const Spans& spans, const KeyRows& rows, int row) {
    lists_.add(*context.stage, *context.band, spans, rows, row);
  }

  /// Stacks the collected samples over what their keys show, and clears those keys. The samples of
  /// a pixel share a stack if they have the same smooth patches in the same order. The stacks of
  /// several views wait for blend(), so that shading gets full batches.
  void stack(const KeyRows& rows, Queues& queues);

  /// Shades the waiting stacks, and adds them to the row buffer. It may flush the queues.
  void blend(Queues& queues);

  /// Holds the waiting stacks. Each stands for some samples of one pixel.
  struct Stacks {
    /// Makes room for stacks of `layers` layers. There must be none waiting.
    void lay_out(std::size_t layers);

    /// These have an entry for each stack, and mean the same as in Fragments.
    Buffer<float> x;
    Buffer<float> y;
    Buffer<float> slope;
    Buffer<float> weight;
    Buffer<std::int32_t> place;
    Buffer<std::int32_t> sample_set;
    /// This is each stack's number of layers.
    Buffer<std::int32_t> depth;
    /// Layer k of stack i has the slot k * stride + i in these three.
    Buffer<float> nearness;
    Buffer<TriangleId> ids;
    LayerShades shades;

    std::size_t count = 0;
    std::size_t stride = 0;
    /// There is room for this many layers, and the deepest stack has that many.
    std::size_t max_depth = 0;
    std::size_t deepest = 0;
    /// This is scratch memory for the layers of a vector of pixels.
    Buffer<std::int32_t> samples;
  };

 private:
  LayerLists lists_;
  Stacks stacks_;
};

}  // namespace epipole::cpu
