#pragma once

#include "render/cpu/resolve.h"

namespace epipole::cpu {

/// The surfaces that one key cannot settle: cut-outs, and what can be seen through.
/// Each sample's layers are sorted by themselves, so crossing panes come out right in every view.
class Layers {
 public:
  /// Collects the samples of `spans` that lie in front of the keys of one row.
  void add(const Spans& spans, const KeyRows& rows, int row);

  /// Gives the collected samples their keys wherever their alpha passes the cutoff.
  void cut_out(const ShadingContext& context, const KeyRows& rows);

  /// Stacks the collected samples over what their keys show, and clears those keys. The stacks of
  /// several views wait for blend(), so that shading gets full batches.
  void stack(const ShadingContext& context, const KeyRows& rows, Canvas& canvas);

  /// Adds the waiting stacks, which all lie in row `y` of the pixels, to the canvas.
  void blend(const ShadingContext& context, int y, Canvas& canvas);

 private:
  static constexpr std::int32_t none = -1;

  struct Layer {
    Key key;
    std::int32_t column;
    std::int32_t row;
    float slope;
    /// Another layer of the same sample, or none.
    std::int32_t next = none;
    float alpha = 1;
    glm::vec3 colour{0};
    glm::vec3 through{0};
  };

  struct Stack {
    std::int32_t head;
    std::int32_t pixel;
  };

  /// Fills `order_` with the layers from `first` on.
  void order_by_surface(const Band& band, std::size_t first);
  /// Calls use(batch) for those layers, with fragments_ made from the batch's part of `order_`.
  template <class Use>
  void for_each_batch(const ShadingContext& context, int y, std::size_t first, Use use);
  void blend_stack(const Stack& stack, const Stage& stage, Canvas& canvas);

  Fragments fragments_;
  Shades shades_;
  /// Those in stacks, and then those that were collected since.
  std::vector<Layer> layers_;
  std::size_t stacked_ = 0;
  std::vector<Stack> stacks_;
  /// For each key: its sample's first layer. All are none between calls.
  std::vector<std::int32_t> heads_;
  std::vector<Layer*> order_;
  /// For each of the band's runs, its end in `order_`.
  std::vector<std::size_t> run_ends_;
  std::vector<const Layer*> sorted_;
};

}  // namespace epipole::cpu
