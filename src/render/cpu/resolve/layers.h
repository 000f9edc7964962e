#pragma once

#include "render/cpu/resolve/sample_stacks.h"

namespace epipole::cpu {

/// Blends transparent surfaces. The layers of each sample are sorted separately, so crossing panes
/// come out right in every view.
class Layers {
 public:
  /// Collects the samples of `spans` that lie in front of the keys of one row.
  void add(const Band& band, const Spans& spans, const KeyRows& rows, int row) {
    samples_.add(band, spans, rows, row);
  }

  /// Stacks the collected samples over what their keys show, and clears those keys. The stacks of
  /// several views wait for blend(), so that shading gets full batches.
  void stack(const ShadingContext& context, const KeyRows& rows, RowBuffer& row_buffer);

  /// Adds the waiting stacks, which all lie in pixel row `y`, to the row buffer.
  void blend(const ShadingContext& context, int y, RowBuffer& row_buffer);

 private:
  /// Fills `order_` and `run_ends_`.
  void order_by_surface(const Band& band);
  void shade_batch(const ShadingContext& context, int y, std::span<BlendLayer* const> batch);

  Fragments fragments_;
  Shades shades_;
  SampleStacks samples_;
  std::vector<BlendLayer> layers_;
  std::vector<Stack> stacks_;
  std::vector<BlendLayer*> order_;
  /// Each of the band's runs ends at this index in `order_`.
  std::vector<std::size_t> run_ends_;
  std::vector<std::uint32_t> run_of_surface_;
};

}  // namespace epipole::cpu
