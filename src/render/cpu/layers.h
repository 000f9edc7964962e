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

  /// Blends the collected samples over what their keys show, into the canvas, and clears those
  /// keys.
  void blend(const ShadingContext& context, const KeyRows& rows, Canvas& canvas);

 private:
  static constexpr std::int32_t none = -1;

  struct Layer {
    Key key;
    std::int32_t column;
    std::int32_t row;
    /// Another layer of the same sample, or none.
    std::int32_t next = none;
    float alpha = 1;
    glm::vec3 colour{0};
    glm::vec3 through{0};
  };

  /// Calls use(first) for each batch of one surface, with fragments_ made from layers_[first] on.
  template <class Use>
  void for_each_batch(const ShadingContext& context, const KeyRows& rows, Use use);
  void link_by_sample(const KeyRows& rows, int samples);
  void blend_sample(std::int32_t head, const Stage& stage, std::size_t pixel, Canvas& canvas);

  Fragments fragments_;
  Shades shades_;
  std::vector<Layer> layers_;
  /// For each key: its sample's first layer. All are none between calls.
  std::vector<std::int32_t> heads_;
  std::vector<const Layer*> stack_;
};

}  // namespace epipole::cpu
