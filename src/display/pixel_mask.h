#pragma once

// A pixel mask says which pixels of a rig's views are wanted: those of a region, or those where
// something changed.

#include <optional>
#include <span>

#include "base/geometry.h"
#include "base/rect.h"
#include "display/views.h"
#include "epipole/rig.h"

namespace epipole {

/// A parallax box bounds where a thing can appear in the views through one focal plane. It holds x,
/// y and parallax, and a view sees its points at (x, y) + (slope, rise) * parallax, in focal-plane
/// coordinates.
using ParallaxBox = Box;

/// `box` is in the focal plane's coordinates. The result is empty if the near plane cuts it all
/// away.
ParallaxBox parallax_box_of(const Box& box, const FocalPlane& focal_plane);

/// Bounds the slopes and rises of some views.
struct Spread {
  glm::dvec2 low{infinity};
  glm::dvec2 high{-infinity};

  void add(float slope, float rise) {
    low = glm::min(low, glm::dvec2(slope, rise));
    high = glm::max(high, glm::dvec2(slope, rise));
  }
};

/// Returns false only if no view within `spread` sees the two boxes overlap.
bool may_overlap(const ParallaxBox& a, const ParallaxBox& b, const Spread& spread);

/// Returns a pixel's size in the focal plane's units.
inline glm::dvec2 pixel_size(const FocalPlane& focal_plane, glm::ivec2 view_size) {
  return glm::dvec2(focal_plane.aspect, 1) * 2.0 / glm::dvec2(view_size);
}

/// Returns the pixels of one view that may have a sample in the parallax box.
Rect pixels_of(const ParallaxBox& parallax_box, const FocalPlane& focal_plane,
               glm::dvec2 slope_and_rise, glm::ivec2 view_size);

/// Names the wanted pixels. Those of a view lie within its crop and, if there are dirty boxes, in
/// one of those.
struct PixelMask {
  /// There is one crop for each view, or none if the views are whole.
  std::vector<Rect> crops{};
  /// Dirty boxes must be finite, and all lines must then share one focal plane.
  std::optional<std::vector<ParallaxBox>> dirty_boxes{};

  [[nodiscard]] bool whole() const { return crops.empty() && !dirty_boxes; }
  [[nodiscard]] Rect crop(int view, glm::ivec2 view_size) const {
    return crops.empty() ? Rect{{0, 0}, view_size} : crops[view];
  }
};

/// Bounds what some lines with one focal plane can show in their wanted pixels.
struct CullVolume {
  /// This is the spread of the views that have any wanted pixel.
  Spread spread;
  /// A thing shows only where it may overlap `frame` and one of `dirty_boxes`, if there are dirty
  /// boxes.
  ParallaxBox frame;
  std::optional<std::vector<ParallaxBox>> dirty_boxes;
};

CullVolume cull_volume_of(std::span<const ViewLine> lines, int first_view, glm::ivec2 view_size,
                          const PixelMask& pixel_mask);

/// Applies a pixel mask to one line of a rig.
class LineMask {
 public:
  /// The line and the pixel mask must outlive it.
  LineMask(const ViewLine& line, int first_view, glm::ivec2 view_size, const PixelMask& pixel_mask);

  [[nodiscard]] bool wants_row(int y) const { return rows_[y]; }
  /// Replaces `runs` by the wanted pixels of a row. They are sorted by view and then from the left,
  /// and do not touch.
  void find_runs(int y, std::vector<Run>& runs) const;

 private:
  /// Holds a dirty box in pixels. Its rows are the same in all views of the line.
  struct DirtyBox {
    Rect rows;
    glm::dvec2 columns;
    glm::dvec2 parallax;
  };

  const ViewLine& line_;
  int first_view_;
  glm::ivec2 view_size_;
  const PixelMask& pixel_mask_;
  std::vector<bool> rows_;
  std::vector<DirtyBox> dirty_boxes_;
};

}  // namespace epipole
