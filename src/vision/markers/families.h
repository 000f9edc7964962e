#pragma once

#include <string>

#include "vision/markers/aruco.h"

namespace epipole::vision {

/// Returns our name for a family, given ours, OpenCV's or AprilTag's. Throws OptionError.
std::string family_named(std::string_view name);

MarkerDictionary dictionary_of(const std::string& family);

/// Returns the families that between them hold every marker.
const std::vector<std::string>& widest_families();

}  // namespace epipole::vision
