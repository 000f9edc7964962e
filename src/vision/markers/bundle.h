#pragma once

#include <optional>

#include "vision/markers/lens.h"

namespace epipole::vision {

/// Views of one plane, to be adjusted together. OpenCV's calibration can neither be held near a
/// guess nor move markers.
struct Bundle {
  struct Point {
    std::size_t view = 0;
    /// If there is one, the place is within that marker. Otherwise it is on the board.
    std::optional<std::size_t> marker{};
    glm::dvec2 place{0};
    glm::dvec2 pixel{0};
  };
  struct Fit {
    /// The root mean square in pixels.
    double error = 0;
    /// The standard deviation of the focal length, as a part of it.
    double focal_doubt = 0;
  };

  Lens lens;
  /// What the lens is held near.
  Lens guess = lens;
  std::vector<BoardPose> poses{};
  /// Each one's middle, and its turn in radians.
  std::vector<glm::dvec3> markers{};
  std::vector<Point> points{};

  /// Of the lens, only one focal length, the centre and two radial terms can be freed.
  Fit adjust(bool frees_lens);
};

}  // namespace epipole::vision
