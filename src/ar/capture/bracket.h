#pragma once

#include <string>

#include "epipole/image.h"

namespace epipole::ar {

/// Holds one picture of an exposure bracket.
struct Exposed {
  std::string name;
  /// Pixels that the picture does not cover are transparent.
  Image image;
  /// The exposure is in proportion to the light that reached the sensor.
  double exposure = 1;
};

/// A bracket's pictures have one size, and run from the darkest to the brightest.
using Bracket = std::vector<Exposed>;

/// Turns and shifts each picture onto the middle one. Returns the names of those that could not be
/// matched to their neighbour, and so are not moved relative to it.
std::vector<std::string> align(Bracket& bracket);

/// Merges the pictures with the camera's own response, which is found from them by Debevec and
/// Malik's method. Middle grey at an exposure of 1 gets the value that it has in sRGB.
HdrImage merge(const Bracket& bracket);

}  // namespace epipole::ar
