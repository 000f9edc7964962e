#pragma once

#include "render/cpu/resolve/resolve.h"

namespace epipole::cpu {

/// One surface at some samples of a pixel, and what shading finds there.
struct BlendLayer {
  Key key;
  /// The middle of those samples, with rows counted from the pixel's first.
  glm::vec2 place;
  float slope;
  /// Their part of the pixel.
  float weight;
  float alpha = 1;
  glm::vec3 colour{0};
  glm::vec3 through{0};
};

/// Layers that lie behind each other, from the front. They follow those of the stack before.
struct Stack {
  std::size_t end;
  std::int32_t pixel;  ///< On the canvas.
};

/// Sorts what can be seen through at each sample of one view's row of pixels.
class SampleStacks {
 public:
  /// Collects the samples of `spans` that lie in front of the keys of one row.
  void add(const Band& band, const Spans& spans, const KeyRows& rows, int row);

  /// Stacks them over what their keys show, and clears those keys. The samples of a pixel may
  /// share a stack if they have the same smooth patches in the same order.
  void take(const Stage& stage, const KeyRows& rows, int first_pixel,
            std::vector<BlendLayer>& layers, std::vector<Stack>& stacks);

 private:
  static constexpr std::int32_t none = -1;

  struct Link {
    Key key;
    /// Another of the same sample, or none.
    std::int32_t next;
    /// Whether it, or one after it, has holes in its map.
    bool is_decal;
  };

  /// Writes a sample's keys from the front, and returns them.
  std::span<Key> sort(std::int32_t head, Key behind, Key* out) const;

  std::vector<Link> links_;
  /// For each key: its sample's first link. All are none after take().
  std::vector<std::int32_t> heads_;
  Extent columns_;
  /// Those of one pixel.
  Buffer<Key> keys_;
};

}  // namespace epipole::cpu
