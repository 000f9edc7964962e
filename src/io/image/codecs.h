#pragma once

// Pictures to and from bytes. Errors give the cause without a file's name.

#include <filesystem>
#include <string>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

/// From the header alone; (0, 0) if that is unreadable.
glm::ivec2 encoded_image_size(std::string_view bytes);
Image decode_image(std::string_view bytes);

/// Has an alpha channel only if some pixel is not opaque.
std::string encode_png(const Image& image);
std::string encode_jpeg(const Image& image);

/// Whether encode_png() made this file.
bool is_own_png(const std::filesystem::path& path);

/// Throws Error if a picture is past the limits.
void check_image_size(glm::ivec2 size);

}  // namespace epipole
