#pragma once

// The first picture of a TIFF file, through libtiff. Errors give the cause without a file's name.

#include <string>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

bool is_tiff(std::string_view bytes);
/// (0, 0) if the header is unreadable.
glm::ivec2 tiff_size(std::string_view bytes);
/// Its ICC profile, or empty.
std::string tiff_profile(std::string_view bytes);
/// The caller has checked its size.
Image decode_tiff(std::string_view bytes);

}  // namespace epipole
