#pragma once

#include "base/geometry.h"
#include "display/display_model.h"
#include "epipole/pipeline.h"
#include "pipeline/steps/framed_points.h"
#include "render/common/renderer.h"

namespace epipole {

/// Holds a camera, its focal plane and the spread of its eyes, fitted to one frame and one display.
/// This is the first step of the pipeline.
class FittedCamera {
 public:
  /// `renderer` draws a small picture to see what is visible.
  /// `perspective` scales the tangent of the view angle, down to 0 for none.
  FittedCamera(const Frame& frame, Display display, const CameraOptions& options,
               Renderer& renderer, const Warn& warn, double perspective = 1,
               const Margins& margins = {});

  /// Keeps the framing, but lessens the depth if the props in `frame` would pass the budget.
  void make_room_for(const Frame& frame, Renderer& renderer);

  /// Moves to a camera with a position and a target. It is quick, as it takes the same things to be
  /// visible as before.
  void follow(const CameraOptions& options);

  /// Returns the focal plane for this or a later frame, following that frame's own camera. The
  /// scene is turned by `turn` degrees.
  [[nodiscard]] FocalPlane focal_plane(const Frame& frame, double turn) const;

  /// Returns the depths of what is visible, in the focal plane's coordinates.
  [[nodiscard]] const DepthRange& range() const { return range_; }
  /// Returns those depths with the props included.
  [[nodiscard]] DepthRange whole_range() const {
    return {std::max(range_.near, props_.near), std::min(range_.far, props_.far)};
  }
  /// Returns the spread of the eyes, for DisplayModel::rig().
  [[nodiscard]] double depth() const { return depth_; }
  [[nodiscard]] const Display& display() const { return display_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// Returns the outliers that the bounds leave out.
  [[nodiscard]] const std::optional<Outliers>& outliers() const { return outliers_; }
  [[nodiscard]] Framing describe(const FocalPlane& focal_plane) const;
  /// Returns the camera that gives this focal plane in a fit with the same perspective.
  [[nodiscard]] Viewpoint camera_of(const FocalPlane& focal_plane) const;

 private:
  /// Returns the focal plane of the options' or the frame's camera, if there is one.
  [[nodiscard]] std::optional<FocalPlane> given_plane(const Frame& frame) const;
  [[nodiscard]] FocalPlane plane_through(const Viewpoint& viewpoint) const;
  [[nodiscard]] FocalPlane plane_around(const ViewVolume& volume) const;
  /// Returns a focal plane that faces the scene from a telling side, but is not yet sized.
  [[nodiscard]] FocalPlane first_guess() const;
  [[nodiscard]] double perspective_for(double view_angle) const;

  void fit_given(const Frame& frame, FocalPlane focal_plane, Renderer& renderer, const Warn& warn);
  void fit_automatic(const Frame& frame, const FramedPoints& framed, Renderer& renderer,
                     const Warn& warn);
  /// Moves the focal plane to a depth within `range_`, and converts `range_` to the new focal
  /// plane.
  void focus(FocalPlane& focal_plane);
  /// Returns the greatest depth, up to 1, that keeps within the display's budget.
  [[nodiscard]] double suitable_depth(const FocalPlane& focal_plane) const;
  /// Returns the shift in pixels between neighbouring views at full depth, in front of and behind
  /// the focal plane.
  [[nodiscard]] glm::dvec2 full_parallax(const FocalPlane& focal_plane) const;

  [[nodiscard]] const DisplayModel& model() const { return display_.model(); }

  Display display_;
  CameraOptions options_;
  double perspective_;
  /// This bounds any axes, and is otherwise empty.
  Box axes_;
  Box bounds_;
  /// These are the boxes of the draws, if the camera was given. They set its near plane.
  std::vector<Box> boxes_;
  std::optional<Outliers> outliers_;
  FocalPlane fitted_;
  /// A given camera's focal plane is moved to this z.
  double focus_shift_ = 0;
  DepthRange range_;
  DepthRange props_{-infinity, infinity};
  double depth_ = 1;
};

void validate(const CameraOptions& options);

/// Moves a focal plane to its own coordinate `z`. The central eye stays where it is.
void move_focal_plane(FocalPlane& focal_plane, double z);

}  // namespace epipole
