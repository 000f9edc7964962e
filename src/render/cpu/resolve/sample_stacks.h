#pragma once

#include "render/cpu/resolve/resolve.h"

namespace epipole::cpu {

/// Holds one surface at some samples of a pixel, and what shading finds there.
struct BlendLayer {
  Key key;
  /// This is the middle of those samples. Its row counts from the pixel's first row.
  glm::vec2 place;
  float slope;
  /// This is the part of the pixel that the samples cover.
  float weight;
  /// This is the index of the band's run that holds the key. Layers sets it.
  std::uint32_t run = 0;
  float alpha = 1;
  glm::vec3 colour{0};
  glm::vec3 through{0};
};

/// Marks a series of layers that lie behind each other, from the front. They run from the end of
/// the previous stack up to `end`.
struct Stack {
  std::size_t end;
  std::int32_t pixel;  ///< This is an index into the row buffer.
};

/// Sorts the transparent layers at each sample of one view's row of pixels.
class SampleStacks {
 public:
  /// Collects the samples of `spans` that lie in front of the keys of one row.
  void add(const Band& band, const Spans& spans, const KeyRows& rows, int row);

  /// Stacks the collected samples over what their keys show, and clears those keys. The samples of
  /// a pixel may share a stack if they have the same smooth patches in the same order. With
  /// `may_cut`, a deep stack ends where nothing more would show.
  void take(const Stage& stage, const Band& band, const KeyRows& rows, int first_pixel,
            bool may_cut, std::vector<BlendLayer>& layers, std::vector<Stack>& stacks);

 private:
  /// Link 0 ends every list.
  static constexpr std::int32_t none = 0;
  /// A layer with holes in its colour map adds this to Link::tally.
  static constexpr std::uint32_t has_holes = 1U << 31U;

  /// A link is one layer in a sample's linked list.
  struct Link {
    Key key;
    /// This is the next link of the same sample, or `none`.
    std::int32_t next;
    /// This counts the layers from this one to the end, and may have `has_holes` set.
    std::uint32_t tally;
  };

  /// Writes a sample's keys from the front, and returns them.
  std::span<Key> sort(std::int32_t head, Key behind, Key* out) const;
  /// Takes a pixel of two by two samples, each with `Count` layers, if they can share a stack. It
  /// gives what the general way would, but with no branch that depends on the keys.
  template <std::size_t Count>
  bool take_whole(const KeyRows& rows, int x, glm::vec2 tolerance, std::vector<BlendLayer>& layers);
  bool take_whole(const KeyRows& rows, int x, glm::vec2 tolerance, std::vector<BlendLayer>& layers);

  std::vector<Link> links_{{0, none, 0}};
  /// This many of the links are in use.
  std::int32_t link_count_ = 1;
  /// Each sample's list starts at this link. All are `none` after take().
  std::vector<std::int32_t> heads_;
  Extent columns_;
  /// This holds the sorted keys of one pixel.
  Buffer<Key> keys_;
};

}  // namespace epipole::cpu
