#pragma once

#include "render/cpu/raster/spans.h"

namespace epipole::cpu {

/// Holds the cuts of small balls along one row of samples. Each dot is a short segment at one
/// depth, so one key serves all its samples in all views, and one vector operation raises them.
class Dots {
 public:
  /// A dot is at most this many samples wide.
  static constexpr float widest = 4;

  /// Holds dots of similar width. Their ends are those seen in the view with no shift.
  struct List {
    Buffer<float> left;
    Buffer<float> right;
    Buffer<float> parallax;
    Buffer<Key> keys;
    std::size_t count = 0;
  };

  void clear() {
    for (List& list : lists_) list.count = 0;
  }

  /// Makes room for `room` dots in each list. Growing loses the contents.
  void reserve(std::size_t room) {
    for (List& list : lists_) {
      for (Buffer<float>* field : {&list.left, &list.right, &list.parallax}) field->reserve(room);
      list.keys.reserve(room);
    }
  }

  void add(float x, float half_width, float parallax, Key key) {
    List& list = lists_[(half_width > 0.5F ? 1 : 0) + (half_width > 1 ? 1 : 0)];
    const std::size_t at = list.count++;
    list.left[at] = x - half_width;
    list.right[at] = x + half_width;
    list.parallax[at] = parallax;
    list.keys[at] = key;
  }

  [[nodiscard]] std::size_t count() const {
    return lists_[0].count + lists_[1].count + lists_[2].count;
  }

  /// Raises the keys that the dots cover, with the same contract as fill_spans().
  void fill(std::span<ViewShift> views, Key* keys) const;

 private:
  /// These hold the dots that are up to 1, 2 and 4 samples wide.
  std::array<List, 3> lists_;
};

}  // namespace epipole::cpu
