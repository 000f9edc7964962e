#pragma once

#include "render/cpu/raster/band.h"

namespace epipole::cpu {

/// Narrow segments are grouped by these limits on the samples that they cover in any view.
inline constexpr std::array narrow_widths{1, 2, 4, 8, 16};

/// Holds the cut through the scene along one row of samples, which all views of a line share. A
/// view sees a segment only if its left end lands to the left of its right end, which culls back
/// faces. A two-sided triangle gives a segment for each way round that some view sees.
struct Segments {
  /// Holds one end of every segment. The fields mean the same as in Projected.
  struct Ends {
    Buffer<float> x;
    Buffer<float> parallax;
    Buffer<float> nearness;

    [[nodiscard]] Projected at(std::size_t i) const { return {x[i], 0, parallax[i], nearness[i]}; }
    void set(std::size_t i, const Projected& end) {
      x[i] = end.x;
      parallax[i] = end.parallax;
      nearness[i] = end.nearness;
    }
  };

  Ends left;
  Ends right;
  Buffer<TriangleId> ids;
  std::size_t count = 0;
  /// Each group of narrow segments ends at this index, which is a whole number of vectors. Narrow
  /// segments come first, and stay within the row in every view.
  std::array<std::size_t, narrow_widths.size()> narrow_ends{};
  /// This is scratch memory for group_by_width().
  Buffer<float> widths;

  /// Makes room for `most` segments. Growing loses the contents.
  void reserve(std::size_t most) {
    for (Ends* ends : {&left, &right}) {
      for (Buffer<float>* field : {&ends->x, &ends->parallax, &ends->nearness})
        field->reserve(most);
    }
    ids.reserve(most);
  }

  /// Removes all segments, and makes room for `most`.
  void clear(std::size_t most) {
    count = 0;
    narrow_ends = {};
    reserve(most);
  }

  void add(const Projected& from, const Projected& to, TriangleId id) {
    left.set(count, from);
    right.set(count, to);
    ids[count++] = id;
  }
};

/// Fills the band's corners from its triangles. Call it before any balls are added.
void sort_corners(const Stage& stage, const Line& line, Band& band);

void slice(const Band& band, const Line& line, Pass pass, int sample_row, Segments& segments);

/// Groups segments of similar width, so that the lanes of a vector have equally many samples to
/// fill. This pays only if several views share the row, which has `columns` samples. `spare` is
/// scratch memory.
void group_by_width(const Line& line, int columns, Segments& segments, Segments& spare);

}  // namespace epipole::cpu
