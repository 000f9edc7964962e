#pragma once

#include "base/geometry.h"
#include "display/display_model.h"
#include "epipole/pipeline.h"
#include "pipeline/fitting.h"
#include "render/renderer.h"

namespace epipole {

/// Camera, focal plane and depth, fitted to one frame and one display.
class Shot {
 public:
  /// `display` must outlive the shot. `renderer` draws a small picture to see what is visible.
  /// `perspective` scales the tangent of the view angle, down to 0 for none.
  Shot(const Frame& frame, const DisplayModel& display, const CameraOptions& options,
       Renderer& renderer, const Warn& warn, double perspective = 1);

  /// Keeps the framing, but lessens the depth if the props in `frame` would pass the budget.
  void make_room_for(const Frame& frame, Renderer& renderer);

  /// Moves to a camera with a position and a target. It is quick, as it takes the same things to be
  /// visible as before.
  void follow(const CameraOptions& options);

  /// For this or a later frame, whose own camera it follows. The scene is turned by `turn` degrees.
  [[nodiscard]] Window window(const Frame& frame, double turn) const;

  /// What is visible, in the window's coordinates.
  [[nodiscard]] const DepthRange& range() const { return range_; }
  /// The same with the props.
  [[nodiscard]] DepthRange whole_range() const {
    return {std::max(range_.near, props_.near), std::min(range_.far, props_.far)};
  }
  /// For DisplayModel::rig().
  [[nodiscard]] double depth() const { return depth_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// What those bounds leave out.
  [[nodiscard]] const std::optional<Outliers>& outliers() const { return outliers_; }
  [[nodiscard]] Framing describe(const Window& window) const;
  /// The camera that gives this window in a shot with the same perspective.
  [[nodiscard]] Viewpoint camera_of(const Window& window) const;

 private:
  /// The window of the options' or the frame's camera, if there is one.
  [[nodiscard]] std::optional<Window> given_window(const Frame& frame) const;
  [[nodiscard]] Window window_through(const Viewpoint& viewpoint) const;
  [[nodiscard]] Window window_around(const ViewVolume& volume) const;
  /// Faces the scene from a telling side, but is not yet sized.
  [[nodiscard]] Window first_guess() const;
  [[nodiscard]] double perspective_for(double view_angle) const;

  void fit_given(const Frame& frame, Window window, Renderer& renderer, const Warn& warn);
  void fit_automatic(const Frame& frame, const Subject& subject, Renderer& renderer,
                     const Warn& warn);
  /// Moves the focal plane within range_, and expresses that in the new window.
  void focus(Window& window);
  /// The most, up to 1, that keeps within the display's budget.
  [[nodiscard]] double suitable_depth(const Window& window) const;
  /// Pixels between neighbouring views at full depth, in front of and behind the focal plane.
  [[nodiscard]] glm::dvec2 full_parallax(const Window& window) const;

  const DisplayModel& display_;
  CameraOptions options_;
  double perspective_;
  Box bounds_;
  std::optional<Outliers> outliers_;
  Window fitted_;
  /// The z that a given camera's focal plane is moved to.
  double focus_shift_ = 0;
  DepthRange range_;
  DepthRange props_{-infinity, infinity};
  double depth_ = 1;
};

void validate(const CameraOptions& options);

/// To window coordinate `z`. The central eye stays where it is.
void move_focal_plane(Window& window, double z);

}  // namespace epipole
