#pragma once

#include "vision/markers/pose_tracker.h"

namespace epipole::vision {

/// Holds a calibrated lens, and says how far it can be trusted.
struct Calibration {
  Lens lens;
  /// The root mean square of the reprojection error, in pixels.
  double error = 0;
  /// The standard deviation of the focal length, as a fraction of it.
  double doubt = 0;
};

/// Finds all of OpenCV's usual parameters, from three or more pictures of a board. Throws Error.
Calibration calibrate(const std::vector<Matches>& views, glm::ivec2 size);

/// Calibrates from footage that was not made for it, even one photo. The focal length, the centre
/// and radial distortion stay near the guess's as far as the views leave them open. Returns nothing
/// if no view has a pose.
std::optional<Calibration> self_calibrate(const std::vector<Matches>& views, const Lens& guess);

/// Fills in where the board's markers lie, taking them to be on one plane. Those that are not are
/// left out. Unless the lens `is_known`, it is calibrated as by self_calibrate() too.
std::optional<Calibration> lay_out(Board& board, const std::vector<Sighting>& sightings,
                                   const Lens& lens, bool is_known);

}  // namespace epipole::vision
