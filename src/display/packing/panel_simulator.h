#pragma once

// What one eye sees of a multi-view display, worked out from the packed picture alone.

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

struct SimulatedEye {
  /// From the screen's middle, the eye lies in the direction (lean.x, lean.y, 1).
  glm::dvec2 lean{0};
  /// One over its distance from the screen's plane, in halves of the picture's height.
  double nearness = 0;

  bool operator==(const SimulatedEye&) const = default;
};

/// Lenses, hogels, and quilts or grids of more than two views, with no region.
bool can_simulate(const DisplayModel& display);

/// Where the rays of a view meet. For hogels that is infinitely far.
SimulatedEye simulated_eye_of(const DisplayModel& display, int view);
/// That of the middle view, or of the one next to the middle.
SimulatedEye first_simulated_eye(const DisplayModel& display);
/// At the distance that the display is made for.
double usual_nearness(const DisplayModel& display);
/// The view whose direction is closest.
int view_nearest(const DisplayModel& display, const SimulatedEye& simulated_eye);

/// The screen as the eye sees it, squared up, at about a view's resolution. Past the cone, lenses
/// repeat their views and others go dark. No light leaks from one view into the next.
Image simulate(const DisplayModel& display, const Image& picture,
               const SimulatedEye& simulated_eye);

}  // namespace epipole
