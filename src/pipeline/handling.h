#pragma once

#include "display/rig.h"

namespace epipole {

/// How the user's head moves the eyes from where the camera puts them.
struct Sway {
  /// From the screen's middle, the head lies in the direction (lean.x, lean.y, 1).
  glm::dvec2 lean{0};
  /// From the screen, over the usual one.
  double distance = 1;
  /// Whether the camera swings round its target. If not, the focal plane stays as a window's glass.
  bool swings = false;

  /// With 0 the eyes stay where they were.
  [[nodiscard]] Rig applied_to(Rig rig, double strength) const;

  bool operator==(const Sway&) const = default;
};

/// What a window asks of one frame.
struct Handling {
  Sway sway{};
  /// 1 leaves out anti-aliasing, and each step from there halves the sides of the views.
  int coarseness = 0;
  /// Whether it will get coarser if it is too slow. Draws are left out only after that.
  bool can_coarsen = false;
  /// With the basic methods alone, for comparison.
  bool plain = false;
  /// The picture will stay, so no draw is left out for the frame rate.
  bool resting = false;
};

}  // namespace epipole
