#pragma once

#include "cues/planner.h"
#include "pipeline/steps/fitted_camera.h"

namespace epipole {

/// Says how the user's head moves the eyes from where the camera puts them.
struct HeadOffset {
  /// From the screen's middle, the head lies in the direction (lean.x, lean.y, 1).
  glm::dvec2 lean{0};
  /// The head's distance from the screen, over the usual one.
  double distance = 1;
  /// Whether the camera swings round its target. If not, the focal plane stays where it is, like
  /// the glass of a window.
  bool swings = false;

  /// With a strength of 0 the eyes stay where they were.
  [[nodiscard]] Rig applied_to(Rig rig, double strength) const;

  bool operator==(const HeadOffset&) const = default;
};

/// Where one frame is seen from.
struct Viewing {
  /// The camera's own focal plane, by which lights and props are placed.
  FocalPlane focal_plane;
  /// The degrees by which the scene is turned.
  double turn = 0;
  Framing framing{};
  Rig rig{};
  /// Whether a tracker gave the rig, which then has nothing to do with the camera.
  bool is_tracked = false;
};

/// `display` is the camera's own, or a coarser form of it.
Viewing viewing_of(const FittedCamera& camera, const DisplayModel& display, const Frame& frame,
                   const cues::Plan& plan, double turn, const HeadOffset& head);

/// The z of the nearest surface that one view of a rig shows at `place`, in its line's coordinates.
/// `place` runs from 0 to 1 from the top left. It is no_depth for the background.
float depth_seen(const Frame& frame, const ViewLine& line, std::size_t view, glm::dvec2 place,
                 Renderer& renderer);

}  // namespace epipole
