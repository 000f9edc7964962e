#pragma once

// These functions turn pictures into bytes and back. Errors give the cause without a file's name.

#include <filesystem>
#include <string>
#include <string_view>

#include "epipole/image_file.h"

namespace epipole {

/// Reads a picture's size from its header alone. Returns (0, 0) if that is unreadable.
glm::ivec2 encoded_image_size(std::string_view bytes);
/// Decodes a picture. With `is_colour`, it is brought to sRGB from an ICC profile, or from EXR's
/// linear light. Otherwise the numbers stay as they are, as a normal map needs and glTF demands.
Image decode_image(std::string_view bytes, bool is_colour = true);

/// Below the usual quality, chroma has half the resolution too.
std::string encode_jpeg(const Image& image, int quality = 95);

/// Writes as the public write_image() does, and its errors name the file. A PNG also states its
/// size on paper, and a frame that may be resumed states its job.
void write_image(const std::filesystem::path& path, const Image& image, int pixels_in_metre,
                 const std::string& job_id = "");

/// Throws OptionError unless write_hdr_image() knows the extension.
void check_hdr_name(const std::filesystem::path& path);

/// Throws Error if a picture is past the limits.
void check_image_size(glm::ivec2 size);

}  // namespace epipole
