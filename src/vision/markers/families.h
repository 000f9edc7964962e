#pragma once

#include <string>

#include "vision/markers/aruco.h"

namespace epipole::vision {

/// Our name for a family, from ours, OpenCV's or AprilTag's. Throws OptionError.
std::string family_named(std::string_view name);

MarkerDictionary dictionary_of(const std::string& family);

/// Those that between them hold every marker.
const std::vector<std::string>& widest_families();

}  // namespace epipole::vision
