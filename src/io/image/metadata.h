#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace epipole {

/// Holds what a picture's file has beside its pixels. Each member is empty if it is absent or
/// damaged.
struct PictureMetadata {
  std::string icc_profile{};
  /// The EXIF block begins with "Exif" and two zero bytes, as libexif expects.
  std::string exif{};
};

/// Returns the data of the segments before a JPEG file's pixels. Any other file has none.
std::vector<std::string_view> jpeg_segments(std::string_view bytes);

/// Reads the metadata of a JPEG, PNG, WebP or TIFF file. Any other file has none.
PictureMetadata read_metadata(std::string_view bytes);

}  // namespace epipole
