#pragma once

// These functions move a camera about its target, which is on the focal plane, as a mouse asks.

#include "epipole/scene.h"

namespace epipole::viewer {

/// Gives a level camera y as its up, so that orbiting keeps the horizon level.
Viewpoint levelled(Viewpoint camera);

/// Moves the camera by degrees to the right about its up, and upwards. It stops short of the poles.
Viewpoint orbited(Viewpoint camera, glm::dvec2 degrees);
/// Moves the camera to the right and upwards, in heights of the view at the focal plane.
Viewpoint panned(Viewpoint camera, glm::dvec2 heights);
/// Moves the camera nearer to its target by the factor. The distance stays between a ten-thousandth
/// and a hundred times `usual_distance`.
Viewpoint zoomed(Viewpoint camera, double factor, double usual_distance);
/// Changes the view angle. The camera sees as much of the focal plane as before, times `growth`.
Viewpoint with_view_angle(Viewpoint camera, double degrees, double growth);

}  // namespace epipole::viewer
