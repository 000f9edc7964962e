#pragma once

#include "render/cpu/raster/band.h"

namespace epipole::cpu {

/// The groups of narrow segments, by the most samples that one covers in any view.
inline constexpr std::array narrow_widths{1, 2, 4, 8, 16};

/// The cut through the scene along one row of samples, which all views of a line share.
/// A view sees a segment only if its left end lands to the left of its right end, which culls back
/// faces. A two-sided triangle gives a segment for each way round that some view sees.
struct Segments {
  /// The fields of Projected.
  struct Ends {
    Buffer<float> x;
    Buffer<float> parallax;
    Buffer<float> nearness;
  };

  Ends left;
  Ends right;
  Buffer<TriangleId> ids;
  std::size_t count = 0;
  /// Where each group of narrow segments ends, at a whole vector. They come first, and stay within
  /// the row in every view.
  std::array<std::size_t, narrow_widths.size()> narrow_ends{};
  /// Scratch for group_by_width().
  Buffer<float> widths;

  /// Growing loses the contents.
  void reserve(std::size_t most) {
    for (Ends* ends : {&left, &right}) {
      for (Buffer<float>* field : {&ends->x, &ends->parallax, &ends->nearness})
        field->reserve(most);
    }
    ids.reserve(most);
  }
};

/// Fills the band's corners from its triangles, before any balls are added.
void sort_corners(const Stage& stage, const Line& line, Band& band);

void slice(const Band& band, const Line& line, Pass pass, int sample_row, Segments& segments);

/// Puts segments of like width together, so that the lanes of a vector have equally many samples
/// to list. It pays from a few views on. The row has `columns` samples. `spare` is scratch.
void group_by_width(const Line& line, int columns, Segments& segments, Segments& spare);

}  // namespace epipole::cpu
