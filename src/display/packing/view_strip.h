#pragma once

#include "display/views.h"

namespace epipole {

/// Holds a line's views side by side, so that a pixel that needs several reads few cache lines. It
/// knows where a row is plain in all of them, which is often most of the row.
class ViewStrip {
 public:
  /// Outside the columns from `first` up to `end`, every view has `colour`.
  struct Margins {
    Rgba8 colour{};
    int first = 0;
    int end = 0;
  };

  /// Each row is followed by this many pixels, so that a reader may run a little past its end.
  static constexpr int spare_pixels = 32;

  ViewStrip() = default;
  /// The views start black.
  ViewStrip(glm::ivec2 view_size, int view_count);

  /// Stores a row. Several threads may call it at once, for different rows.
  void take(const ViewRow& row);

  [[nodiscard]] glm::ivec2 view_size() const { return view_size_; }
  [[nodiscard]] const Rgba8* row(int y) const { return pixels_.row(y); }
  [[nodiscard]] const Margins& margins(int y) const { return margins_[y]; }

 private:
  glm::ivec2 view_size_{0};
  Image pixels_;
  std::vector<Margins> margins_;
};

}  // namespace epipole
