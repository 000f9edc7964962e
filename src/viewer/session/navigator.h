#pragma once

// This header places the scene in the room of a headset's wearer, and lets their hands move it.

#include <array>
#include <optional>

#include "epipole/rig.h"
#include "epipole/view.h"

namespace epipole::viewer {

/// Holds the state of one controller.
struct Hand {
  /// The pose is empty while the controller is not tracked.
  std::optional<Pose> pose{};
  bool grabs = false;
  bool resets = false;
  /// The stick's x is to the right and its y is forwards, each from -1 to 1.
  glm::dvec2 stick{0};
};

using Hands = std::array<Hand, 2>;

/// Returns the view of an eye whose pose is in the scene. `metre` is the length that a metre of the
/// room has in the scene.
ViewLine line_of(const Eye& eye, double metre);

/// Draws a small cone that shows where a hand is.
class Pointer {
 public:
  Pointer();
  /// `hand` is in the scene, and `metre` is the length that a metre of the room has there.
  [[nodiscard]] Draw at(const Pose& hand, double metre) const;

 private:
  Draw draw_;
};

/// Keeps the transform between the room and the scene, and changes it as the hands ask.
class Navigator {
 public:
  /// Puts the frame, which must have draws, in front of the head. All poses that are passed in are
  /// in the room's coordinates.
  Navigator(const Frame& frame, bool true_scale, const Pose& head);

  /// One hand carries the scene, and two also scale it. A stick moves the wearer.
  void update(const Hands& hands, const Pose& head, double seconds);

  [[nodiscard]] const glm::dmat4& scene_from_room() const { return scene_from_room_; }
  [[nodiscard]] double metre() const { return glm::length(scene_from_room_[0]); }
  [[nodiscard]] Pose in_scene(const Pose& pose) const;
  /// Returns the view from where the wearer began. It depends on the frame alone.
  [[nodiscard]] const Viewpoint& first_view() const { return first_view_; }

 private:
  void reset(const Pose& head);

  Viewpoint first_view_;
  double first_metre_ = 1;
  glm::dmat4 scene_from_room_{1};
  Hands last_{};
};

glm::dmat4 matrix_of(const Pose& pose);

}  // namespace epipole::viewer
