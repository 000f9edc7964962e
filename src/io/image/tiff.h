#pragma once

// These functions read the first picture of a TIFF file, through libtiff. Errors give the cause
// without a file's name.

#include <string>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

bool is_tiff(std::string_view bytes);
/// Returns the picture's size, or (0, 0) if the header is unreadable.
glm::ivec2 tiff_size(std::string_view bytes);
/// Returns the picture's ICC profile, which is empty if it has none.
std::string tiff_profile(std::string_view bytes);
/// Decodes the picture. The caller must have checked its size.
Image decode_tiff(std::string_view bytes);

}  // namespace epipole
