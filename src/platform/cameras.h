#pragma once

#include <string>
#include <vector>

#include "epipole/platform.h"

namespace epipole {

/// Returns the arguments with which ffmpeg opens a camera on this system, without buffering its
/// frames.
std::vector<std::string> camera_input(const std::string& path);

}  // namespace epipole
