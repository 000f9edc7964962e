#pragma once

#include <bit>
#include <limits>
#include <span>

#include "render/cpu/raster/slicing.h"

namespace epipole::cpu {

/// A key says what a sample shows. Its high half is the nearness as a float, and its low half is a
/// triangle's id. The largest key wins, and 0 is the background. Keys have the same order as
/// integers and as doubles.
using Key = std::int64_t;

inline Key make_key(float nearness, TriangleId id) {
  return static_cast<Key>(std::uint64_t{std::bit_cast<std::uint32_t>(nearness)} << 32U |
                          static_cast<std::uint32_t>(id));
}
inline float nearness_of(Key key) {
  return std::bit_cast<float>(static_cast<std::int32_t>(key >> 32));
}
inline TriangleId id_of(Key key) { return static_cast<TriangleId>(key); }

/// An extent holds the columns from `first` up to `end`. It starts empty.
struct Extent {
  int first = std::numeric_limits<int>::max();
  int end = 0;

  void add(const Extent& other) {
    first = std::min(first, other.first);
    end = std::max(end, other.end);
  }
  [[nodiscard]] bool empty() const { return first >= end; }
};

/// Lists the samples that segments cover in one view. No span is empty.
struct Spans {
  Buffer<std::int32_t> first;
  Buffer<std::int32_t> length;
  Buffer<float> nearness;  ///< This is the nearness at the first sample.
  Buffer<float> step;      ///< Nearness changes by this from one sample to the next.
  Buffer<TriangleId> ids;
  std::size_t count = 0;

  void clear(std::size_t room) {
    count = 0;
    for (Buffer<std::int32_t>* field : {&first, &length, &ids}) field->reserve(room);
    for (Buffer<float>* field : {&nearness, &step}) field->reserve(room);
  }
};

/// Calls visit(column, key) for the samples of `spans` that lie in front of one row's keys. A span
/// is left out unless wants(id) is true.
template <class Wants, class Visit>
void for_each_in_front(const Spans& spans, const Key* keys, Wants wants, Visit visit) {
  for (std::size_t i = 0; i < spans.count; ++i) {
    if (!wants(spans.ids[i])) continue;
    const int first = spans.first[i];
    const float nearness = spans.nearness[i];
    const float step = spans.step[i];
    const TriangleId id = spans.ids[i];
    for (int k = 0, length = spans.length[i]; k < length; ++k) {
      const Key key = make_key(nearness + static_cast<float>(k) * step, id);
      if (key > keys[first + k]) visit(first + k, key);
    }
  }
}

/// Describes how one view sees a row's segments.
struct ViewShift {
  /// A parallax of 1 moves a point by this many samples.
  float shift = 0;
  int width = 0;  ///< The row has this many samples.
  /// Unless this is empty, spans that touch none of its extents may be left out.
  std::span<const Extent> wanted{};
  /// The view's row begins at this index among the keys. It is a whole number of vectors.
  int first_key = 0;
  /// This extent grows to hold the spans that are found.
  Extent covered{};
};

void find_spans(const Segments& segments, ViewShift& view, Spans& spans);

/// Raises each key to the largest among the spans that cover it. Small views are faster if several
/// are filled at once. `spans` is scratch memory. `keys` must be aligned, and padded to whole
/// vectors.
void fill_spans(const Segments& segments, std::span<ViewShift> views, Spans& spans, Key* keys);

}  // namespace epipole::cpu
