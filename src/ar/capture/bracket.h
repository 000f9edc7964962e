#pragma once

#include <string>

#include "epipole/image.h"

namespace epipole::ar {

struct Exposed {
  std::string name;
  /// Pixels that it does not show are transparent.
  Image image;
  /// In proportion to the light that reached the sensor.
  double exposure = 1;
};

/// Pictures of one size, from the darkest to the brightest.
using Bracket = std::vector<Exposed>;

/// Turns and shifts each onto the middle one. Returns the names of those that could not be matched
/// to their neighbour, and so stay as they are against it.
std::vector<std::string> align(Bracket& bracket);

/// With the camera's own response, found from the pictures by Debevec and Malik's method. Middle
/// grey at an exposure of 1 becomes what it is in sRGB.
HdrImage merge(const Bracket& bracket);

}  // namespace epipole::ar
