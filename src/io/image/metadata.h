#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// What a picture's file holds beside its pixels. Each is empty if it is absent or damaged.
struct PictureMetadata {
  std::string icc_profile{};
  /// From "Exif" and two zero bytes on, as libexif takes it.
  std::string exif{};
};

/// Of a JPEG, PNG, WebP or TIFF file. Any other has none.
PictureMetadata read_metadata(std::string_view bytes);

}  // namespace epipole
