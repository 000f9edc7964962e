#pragma once

#include "cues/planner.h"
#include "pipeline/steps/fitted_camera.h"

namespace epipole {

/// Says how the user's head moves the eyes from where the camera puts them.
struct HeadOffset {
  /// From the screen's middle, the head lies in the direction (lean.x, lean.y, 1).
  glm::dvec2 lean{0};
  /// This is the head's distance from the screen, divided by the usual one.
  double distance = 1;
  /// If this is set, the camera swings round its target. Otherwise the focal plane stays where it
  /// is, and only the eyes move.
  bool swings = false;

  /// With a strength of 0 the eyes stay where they were.
  [[nodiscard]] Rig applied_to(Rig rig, double strength) const;

  bool operator==(const HeadOffset&) const = default;
};

/// Says where one frame is seen from.
struct Viewing {
  /// This is the camera's own focal plane, by which lights and props are placed.
  FocalPlane focal_plane;
  /// The scene is turned by this many degrees.
  double turn = 0;
  Framing framing{};
  Rig rig{};
  /// This is true if a tracker gave the rig, which then has nothing to do with the camera.
  bool is_tracked = false;
};

/// `display` is the camera's own, or a coarser form of it.
Viewing viewing_of(const FittedCamera& camera, const DisplayModel& display, const Frame& frame,
                   const cues::Plan& plan, double turn, const HeadOffset& head);

/// Returns the z of the nearest surface that one view of a line shows at `place`, in focal-plane
/// coordinates, or no_depth for the background. `place` runs from 0 to 1 from the top left.
float depth_seen(const Frame& frame, const ViewLine& line, std::size_t view, glm::dvec2 place,
                 Renderer& renderer);

}  // namespace epipole
