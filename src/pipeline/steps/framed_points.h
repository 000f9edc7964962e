#pragma once

#include "base/geometry.h"
#include "display/display_model.h"
#include "epipole/scene.h"
#include "pipeline/annotation/annotator.h"
#include "scene/geometry/outliers.h"

namespace epipole {

/// Fits a focal plane to the points that a picture must hold: a frame's vertices, or all that they
/// sweep on a turntable.
class FramedPoints {
 public:
  static constexpr double usual_fill = 0.92;

  /// `frame` must outlive this object. Outliers are left out, unless `holds_outliers` is set.
  FramedPoints(const Frame& frame, bool turning, bool holds_outliers = false, Margins margins = {});

  /// Returns the outliers that are left out.
  [[nodiscard]] const std::optional<Outliers>& outliers() const { return outliers_; }

  /// Returns the bounds of the frame at rest. A turntable's axis is upright through their centre.
  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// Moves the focal plane within its plane, and sizes it to hold every point with a margin, for
  /// eyes with slopes and rises of up to `spread` either way. The points span at most `fill` of a
  /// view.
  [[nodiscard]] FocalPlane fit(FocalPlane focal_plane, glm::dvec2 spread,
                               double fill = usual_fill) const;
  /// Fits a focal plane for a volume, with the scene in the middle of its depth too.
  [[nodiscard]] FocalPlane fit_volume(FocalPlane focal_plane, const Volume& volume) const;

  /// Returns the depths of all points, seen or not, clamped to stay short of the eyes.
  [[nodiscard]] DepthRange depth_range(const FocalPlane& focal_plane) const;

 private:
  template <class Visit>
  void for_each_vertex(const glm::dmat4& target_from_world, Visit visit) const;
  template <class Visit>
  void for_each_point(const FocalPlane& focal_plane, Visit visit) const;
  [[nodiscard]] std::vector<glm::dvec3> sweep() const;

  const Frame& frame_;
  Margins margins_;
  std::optional<Outliers> outliers_;
  Box bounds_;
  /// Unless this is empty, its points stand for the vertices.
  std::vector<glm::dvec3> swept_;
};

/// Warns of how many outliers may lie outside the picture.
void warn_of_outliers(const Frame& frame, const FramedPoints& framed, const Warn& warn);

}  // namespace epipole
