#pragma once

#include <filesystem>

#include "epipole/error.h"
#include "epipole/image.h"

namespace epipole {

/// Reads PNG, JPEG, WebP, TIFF, EXR, BMP, TGA or GIF as sRGB, heeding any ICC profile. Throws
/// Error.
Image read_image(const std::filesystem::path& path);

/// Reads Radiance HDR or OpenEXR. Throws Error.
HdrImage read_hdr_image(const std::filesystem::path& path);

enum class ImageFormat : std::uint8_t { png, jpeg };

/// What write_image() would write. Throws OptionError for another extension.
ImageFormat image_format_of(const std::filesystem::path& path);

/// Writes PNG or JPEG, as the extension says; JPEG loses alpha. A failure throws Error, leaves no
/// new file and does not harm an old one.
void write_image(const std::filesystem::path& path, const Image& image);

/// The same for Radiance HDR or OpenEXR.
void write_hdr_image(const std::filesystem::path& path, const HdrImage& image);

}  // namespace epipole
