#pragma once

// These functions work out what one eye sees of a multi-view display, from the packed picture
// alone.

#include "display/display_model.h"
#include "epipole/image.h"

namespace epipole {

/// Says where an eye stands in front of the screen.
struct SimulatedEye {
  /// From the screen's middle, the eye lies in the direction (lean.x, lean.y, 1).
  glm::dvec2 lean{0};
  /// This is one over the eye's distance from the screen's plane, in halves of the picture's
  /// height.
  double nearness = 0;

  bool operator==(const SimulatedEye&) const = default;
};

/// Returns true for lenses, hogels, and quilts or grids of more than two views, if there is no
/// region.
bool can_simulate(const DisplayModel& display);

/// Returns the eye at which the rays of a view meet. For hogels that is infinitely far away.
SimulatedEye simulated_eye_of(const DisplayModel& display, int view);
/// Returns the eye of the middle view, or of the one next to the middle.
SimulatedEye first_simulated_eye(const DisplayModel& display);
/// Returns the nearness of an eye at the distance that the display is made for.
double usual_nearness(const DisplayModel& display);
/// Returns the view whose direction is closest to the eye's.
int view_nearest(const DisplayModel& display, const SimulatedEye& simulated_eye);

/// Returns the screen as the eye sees it, squared up, at about a view's resolution. Past the cone,
/// lenses repeat their views and other displays go dark. No light leaks from one view into the
/// next.
Image simulate(const DisplayModel& display, const Image& picture,
               const SimulatedEye& simulated_eye);

}  // namespace epipole
