#pragma once

#include <optional>

#include "vision/markers/lens.h"

namespace epipole::vision {

/// Adjusts a lens, poses and markers together, to fit views of one plane. It exists because
/// OpenCV's calibration can neither be held near a guess nor move markers.
struct Bundle {
  /// Holds one point of the plane, and the pixel at which one view shows it.
  struct Point {
    std::size_t view = 0;
    /// If a marker is given, the place is within that marker. Otherwise it is on the board.
    std::optional<std::size_t> marker{};
    glm::dvec2 place{0};
    glm::dvec2 pixel{0};
  };
  /// Says how well the adjusted bundle fits its points.
  struct Fit {
    /// The root mean square of the reprojection error, in pixels.
    double error = 0;
    /// The standard deviation of the focal length, as a fraction of it.
    double focal_doubt = 0;
  };

  Lens lens;
  /// The adjusted lens is held near this one.
  Lens guess = lens;
  std::vector<BoardPose> poses{};
  /// Each entry is a marker's middle, and its turn in radians.
  std::vector<glm::dvec3> markers{};
  std::vector<Point> points{};

  /// Runs the adjustment. `frees_lens` frees only one focal length, the centre and two radial
  /// terms.
  Fit adjust(bool frees_lens);
};

}  // namespace epipole::vision
