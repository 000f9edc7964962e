#pragma once

// Where the scene stands in the room of a headset's wearer, and how hands move it.

#include <array>
#include <optional>

#include "epipole/rig.h"
#include "epipole/view.h"

namespace epipole::viewer {

struct Hand {
  /// Nothing while it is not tracked.
  std::optional<Pose> pose{};
  bool grabs = false;
  bool resets = false;
  /// From -1 to 1: to the right, and forwards.
  glm::dvec2 stick{0};
};

using Hands = std::array<Hand, 2>;

/// The rays of an eye whose pose is in the scene. `metre` is a metre of the room there.
ViewLine line_of(const Eye& eye, double metre);

/// A small cone that shows a hand.
class Pointer {
 public:
  Pointer();
  /// As for line_of().
  [[nodiscard]] Draw at(const Pose& hand, double metre) const;

 private:
  Draw draw_;
};

class Navigator {
 public:
  /// Puts the frame, which has draws, in front of the head. Poses that come in are the room's.
  Navigator(const Frame& frame, bool true_scale, const Pose& head);

  /// One hand carries the scene, and two also scale it. A stick moves the wearer.
  void update(const Hands& hands, const Pose& head, double seconds);

  [[nodiscard]] const glm::dmat4& scene_from_room() const { return scene_from_room_; }
  [[nodiscard]] double metre() const { return glm::length(scene_from_room_[0]); }
  [[nodiscard]] Pose in_scene(const Pose& pose) const;
  /// From where the wearer began. It depends on the frame alone.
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
