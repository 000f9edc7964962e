#pragma once

#include <optional>
#include <string>

#include "io/photo_names.h"
#include "io/photos/depth_photo.h"

namespace epipole {

/// Reads a photo with its depth or its other eye. Throws an Error that names the file, and for a
/// flat photo says how to give it depth.
DepthPhoto read_depth_photo(const std::string& path, const PhotoHints& hints);

}  // namespace epipole
