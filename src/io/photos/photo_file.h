#pragma once

#include <optional>
#include <string>

#include "io/photos/depth_photo.h"

namespace epipole {

/// Says what is known of a photo before it is read.
struct PhotoHints {
  bool is_rgbd = false;
  bool is_pair = false;
  std::string depth_map{};
};

/// Returns what a file's name says: it ends in _rgbd or _sbs, or it is a JPS.
PhotoHints hints_in_name(const std::string& path);

/// Reads a photo with its depth or its other eye. Throws an Error that names the file, and for a
/// flat photo says how to give it depth.
DepthPhoto read_depth_photo(const std::string& path, const PhotoHints& hints);

}  // namespace epipole
