#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

/// Holds the pictures of a HEIC or AVIF file, upright and in sRGB. Those that it lacks are empty.
struct HeifPictures {
  /// In a spatial photo, this is the left eye's picture.
  Image colour{};
  Image right{};
  /// White is near.
  Image depth{};
};

/// Returns true if a file begins as a HEIC or AVIF photo does.
bool is_heif(std::string_view start);

/// Returns the ids of a spatial photo's left and right pictures.
std::optional<std::array<std::uint32_t, 2>> stereo_group_in(std::string_view bytes);

/// Decodes the main picture, and `with_depth` also its depth or the other eye. Throws Error.
HeifPictures decode_heif(std::string_view bytes, bool with_depth);

}  // namespace epipole
