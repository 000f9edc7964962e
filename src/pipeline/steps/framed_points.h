#pragma once

#include "base/geometry.h"
#include "display/display_model.h"
#include "epipole/scene.h"
#include "scene/geometry/outliers.h"

namespace epipole {

/// The points that a picture must hold: a frame's vertices, or all that they sweep on a turntable.
class FramedPoints {
 public:
  /// `frame` must outlive the subject. Outliers are left out, unless it `holds_outliers`.
  FramedPoints(const Frame& frame, bool turning, bool holds_outliers = false);

  /// Those that are left out.
  [[nodiscard]] const std::optional<Outliers>& outliers() const { return outliers_; }

  /// Of the frame at rest. A turntable's axis is upright through its centre.
  [[nodiscard]] const Box& bounds() const { return bounds_; }

  /// Moves the focal plane within its plane, and sizes it to hold every point with a margin, for
  /// eyes with slopes and rises of up to `spread` either way.
  [[nodiscard]] FocalPlane fit(FocalPlane focal_plane, glm::dvec2 spread) const;
  /// The same for a volume, with the scene in the middle of its depth too.
  [[nodiscard]] FocalPlane fit_volume(FocalPlane focal_plane, const Volume& volume) const;

  /// Of all points, seen or not, held short of the eyes.
  [[nodiscard]] DepthRange depth_range(const FocalPlane& focal_plane) const;

 private:
  template <class Visit>
  void for_each_vertex(const glm::dmat4& target_from_world, Visit visit) const;
  template <class Visit>
  void for_each_point(const FocalPlane& focal_plane, Visit visit) const;
  [[nodiscard]] std::vector<glm::dvec3> sweep() const;

  const Frame& frame_;
  std::optional<Outliers> outliers_;
  Box bounds_;
  /// If not empty, these stand for the vertices.
  std::vector<glm::dvec3> swept_;
};

/// Says how many are left outside the picture.
void warn_of_outliers(const Frame& frame, const FramedPoints& framed, const Warn& warn);

}  // namespace epipole
