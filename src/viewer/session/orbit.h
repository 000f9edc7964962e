#pragma once

// How a mouse moves a camera about its target, which is on the focal plane.

#include "epipole/scene.h"

namespace epipole::viewer {

/// With y as its up if it is level, so that orbiting keeps the horizon so.
Viewpoint levelled(Viewpoint camera);

/// Degrees to the right about its up, and upwards. It stops short of the poles.
Viewpoint orbited(Viewpoint camera, glm::dvec2 degrees);
/// To the right and upwards, in heights of the view at the focal plane.
Viewpoint panned(Viewpoint camera, glm::dvec2 heights);
/// Nearer to its target by the factor, but from a ten-thousandth to a hundred times
/// `usual_distance`.
Viewpoint zoomed(Viewpoint camera, double factor, double usual_distance);
/// Sees as much of the focal plane as before, times `growth`, with another view angle.
Viewpoint with_view_angle(Viewpoint camera, double degrees, double growth);

}  // namespace epipole::viewer
