#pragma once

#include <filesystem>
#include <optional>

#include "epipole/image.h"

namespace epipole {

/// A picture from a camera, turned upright, with what its EXIF block says.
struct Photo {
  Image image;
  std::optional<double> seconds{};
  /// The ISO speed over the square of the f-number, of which each counts as 1 if it is not given.
  double gain = 1;
  /// The focal length in millimetres that would give its view on film of 36 by 24.
  std::optional<double> film_focal_length{};
};

/// By its extension.
bool names_a_picture(const std::string& path);

/// Throws Error.
Photo read_photo(const std::filesystem::path& path);

}  // namespace epipole
