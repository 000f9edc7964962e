#pragma once

#include <algorithm>
#include <utility>

#include "base/rect.h"
#include "epipole/views.h"

namespace epipole {

/// Remembers which pixels of a sink's views are not plain background. Most of a picture is
/// background from one frame to the next, and need not be written again. Threads may work on
/// different rows or different views at once.
class DrawnRuns {
 public:
  DrawnRuns() = default;
  /// The views must begin with Rgba8{} in every pixel, and with no depth.
  DrawnRuns(glm::ivec2 view_size, int view_count)
      : width_(view_size.x), rows_({view_count, view_size.y}, Kept{view_size.x, 0, {}}) {}

  [[nodiscard]] int width() const { return width_; }

  /// Returns the pixels of a row that may be other than background. `view` counts within the rig.
  [[nodiscard]] Run at(int view, int y) const {
    return {view, rows_.at(view, y).first, rows_.at(view, y).end};
  }
  [[nodiscard]] Rgba8 blank_at(int view, int y) const { return rows_.at(view, y).blank; }

  /// Returns the part of a run that is likely to be written, judged by the last frame.
  [[nodiscard]] Run likely_part(int first_view, const Run& run, int y) const {
    const Kept& kept = rows_.at(first_view + run.view, y);
    const int first = std::clamp(kept.first, run.first, run.end);
    return {run.view, first, std::clamp(kept.end, first, run.end)};
  }

  /// Notes that a run is taken, and returns the part of it that must be written.
  Run take(const ViewRow& row, const Run& run) {
    Kept& kept = rows_.at(row.first_view + run.view, row.y);
    if (row.drawn.empty() || run.first > 0 || run.end < width_) {
      forget(row.first_view + run.view, row.y);
      return run;
    }
    const Run& drawn = row.drawn[run.view - row.drawn.front().view];
    const Kept before =
        std::exchange(kept, drawn.first < drawn.end ? Kept{drawn.first, drawn.end, row.blank}
                                                    : Kept{width_, 0, row.blank});
    if (before.blank != row.blank) return run;
    const int first = std::min(before.first, kept.first);
    return {run.view, first, std::max({before.end, kept.end, first})};
  }

  /// Returns the smallest rectangle that holds all of at() for one view.
  [[nodiscard]] Rect bounds(int view) const {
    Rect all;
    for (int y = 0; y < rows_.height(); ++y)
      all = all.with({{rows_.at(view, y).first, y}, {rows_.at(view, y).end, y + 1}});
    return all;
  }

  /// Notes that any pixel of a row may have been changed.
  void forget(int view, int y) { rows_.at(view, y) = {0, width_, {}}; }

 private:
  /// Outside these columns a row is `blank`. With none, `first` is the width and `end` is 0.
  struct Kept {
    int first;
    int end;
    Rgba8 blank;
  };

  int width_ = 0;
  Raster<Kept> rows_;
};

}  // namespace epipole
