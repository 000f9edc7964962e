#pragma once

#include <filesystem>
#include <optional>

#include "epipole/image.h"

namespace epipole {

/// Holds a picture from a camera, turned upright, with what its EXIF block says.
struct Photo {
  Image image;
  std::optional<double> seconds{};
  /// The ISO speed divided by the square of the f-number. Each counts as 1 if it is not given.
  double gain = 1;
  /// The focal length in millimetres that would give the same view on film of 36 by 24 mm.
  std::optional<double> film_focal_length{};
  /// The counter-clockwise quarter turns, from 0 to 3, that made the stored pixels upright.
  int quarter_turns = 0;
  /// EXIF's number for how the pixels were stored.
  int orientation = 1;
};

/// Returns true if the path has a picture's extension.
bool names_a_picture(const std::string& path);

/// These throw Error. Only the first names the file.
Photo read_photo(const std::filesystem::path& path);
Photo decode_photo(std::string_view bytes);

/// Turns a picture upright from one of EXIF's orientations 1 to 8.
Image upright(Image stored, int orientation);

}  // namespace epipole
