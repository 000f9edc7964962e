#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// Holds what a picture's file has beside its pixels. Each member is empty if it is absent or
/// damaged.
struct PictureMetadata {
  std::string icc_profile{};
  /// The EXIF block begins with "Exif" and two zero bytes, as libexif expects.
  std::string exif{};
};

/// Reads the metadata of a JPEG, PNG, WebP or TIFF file. Any other file has none.
PictureMetadata read_metadata(std::string_view bytes);

}  // namespace epipole
