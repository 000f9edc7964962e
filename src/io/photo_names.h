#pragma once

#include <string>

namespace epipole {

/// Says what is known of a photo before it is read.
struct PhotoHints {
  bool is_rgbd = false;
  bool is_pair = false;
  /// Each half has been squeezed to half of its width.
  bool is_squeezed = false;
  std::string depth_map{};
  /// These describe a depth camera, as PhotoOptions does. The focal length is 0 if it is not known.
  double focal_length = 0;
  double depth_scale = 0.001;
};

/// Returns what a file's name says: it ends in _rgbd or _sbs, perhaps with "half" or "h" before
/// that, or it is a JPS.
PhotoHints hints_in_name(const std::string& path);

/// Returns a photo's stem without such an ending.
std::string stem_without_hint(const std::string& path);

}  // namespace epipole
