#pragma once

#include <filesystem>

#include "epipole/image.h"

namespace epipole {

/// Returns true if a picture has more than 8 bits, as read_depth_map() needs.
bool holds_distances(std::string_view bytes);

/// Reads distances in metres from an OpenEXR file, or from a 16-bit PNG whose steps are
/// `metres_in_step`. A distance that is not known, or not positive, is infinite. Throws Error.
Raster<float> read_depth_map(const std::filesystem::path& path, double metres_in_step);

}  // namespace epipole
