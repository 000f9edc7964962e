#pragma once

// Which pixels of a rig's views are wanted: those of a region, or those where something changed.

#include <optional>
#include <span>

#include "base/geometry.h"
#include "base/rect.h"
#include "display/rig.h"
#include "display/views.h"

namespace epipole {

/// Where a thing can appear in the views through one window. With x, y and parallax within this
/// box, a view sees its points at (x, y) + (slope, rise) * parallax, in window coordinates.
using Footprint = Box;

/// `box` is in the window's coordinates. The result is empty if the near plane cuts it all away.
Footprint footprint_of(const Box& box, const Window& window);

/// The slopes and rises of some views.
struct Spread {
  glm::dvec2 low{infinity};
  glm::dvec2 high{-infinity};

  void add(float slope, float rise) {
    low = glm::min(low, glm::dvec2(slope, rise));
    high = glm::max(high, glm::dvec2(slope, rise));
  }
};

/// False only if no view within `spread` sees the two overlap.
bool may_overlap(const Footprint& a, const Footprint& b, const Spread& spread);

/// In the window's units.
inline glm::dvec2 pixel_size(const Window& window, glm::ivec2 view_size) {
  return glm::dvec2(window.aspect, 1) * 2.0 / glm::dvec2(view_size);
}

/// The pixels that may have a sample on the footprint, in one view.
Rect pixels_of(const Footprint& footprint, const Window& window, glm::dvec2 slope_and_rise,
               glm::ivec2 view_size);

/// The wanted pixels of a view lie within its crop and, if there are blots, on one of those.
struct Stencil {
  /// For each view, or empty if the views are whole.
  std::vector<Rect> crops{};
  /// They are finite, and all lines must then share one window.
  std::optional<std::vector<Footprint>> blots{};

  [[nodiscard]] bool whole() const { return crops.empty() && !blots; }
  [[nodiscard]] Rect crop(int view, glm::ivec2 view_size) const {
    return crops.empty() ? Rect{{0, 0}, view_size} : crops[view];
  }
};

/// What some lines of one window can show in their wanted pixels.
struct Sight {
  /// Of the views that have any.
  Spread spread;
  /// A thing shows only where it may overlap `frame` and one of `blots`, if there are blots.
  Footprint frame;
  std::optional<std::vector<Footprint>> blots;
};

Sight sight_of(std::span<const ViewLine> lines, int first_view, glm::ivec2 view_size,
               const Stencil& stencil);

/// A stencil on one line of a rig.
class LineStencil {
 public:
  /// The line and the stencil must outlive it.
  LineStencil(const ViewLine& line, int first_view, glm::ivec2 view_size, const Stencil& stencil);

  [[nodiscard]] bool wants_row(int y) const { return rows_[y]; }
  /// Replaces `runs` by the wanted pixels of a row: by view, then from the left, and apart.
  void find_runs(int y, std::vector<Run>& runs) const;

 private:
  /// In pixels. Its rows are the same in all views of the line.
  struct Blot {
    Rect rows;
    glm::dvec2 columns;
    glm::dvec2 parallax;
  };

  const ViewLine& line_;
  int first_view_;
  glm::ivec2 view_size_;
  const Stencil& stencil_;
  std::vector<bool> rows_;
  std::vector<Blot> blots_;
};

}  // namespace epipole
