#pragma once

// These functions read OpenEXR pictures as textures of 8 bits a channel. Errors give the cause
// without a file's name.

#include <string_view>

#include "epipole/image.h"

namespace epipole {

bool is_exr(std::string_view bytes);
/// Returns the picture's size, or (0, 0) if the header is unreadable.
glm::ivec2 exr_size(std::string_view bytes);
/// Decodes a picture, whose size the caller must have checked. Values are clipped at 1. Colours are
/// linear in the file, and become sRGB; other data stays as it is.
Image decode_exr(std::string_view bytes, bool is_colour);

}  // namespace epipole
