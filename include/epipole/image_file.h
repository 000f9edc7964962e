#pragma once

#include <filesystem>

#include <string>
#include <vector>
#include "epipole/error.h"
#include "epipole/image.h"

namespace epipole {

/// Reads PNG, JPEG, WebP, TIFF, EXR, BMP, TGA or GIF as sRGB, heeding any ICC profile. Throws
/// Error.
Image read_image(const std::filesystem::path& path);

/// Reads Radiance HDR or OpenEXR. Throws Error.
HdrImage read_hdr_image(const std::filesystem::path& path);

enum class ImageFormat : std::uint8_t { png, jpeg };

/// Returns the format that write_image() would use. Throws OptionError for an unknown extension.
ImageFormat image_format_of(const std::filesystem::path& path);

/// Writes PNG or JPEG, as the extension says; JPEG loses alpha. A failure throws Error, leaves no
/// new file and does not harm an old one.
void write_image(const std::filesystem::path& path, const Image& image);

/// Writes as write_image() does, but throws OptionError rather than replace one of the `inputs`.
void write_image_sparing(const std::filesystem::path& path, const Image& image,
                         const std::vector<std::string>& inputs);

/// Returns the bytes of a PNG file. It has an alpha channel only if some pixel is not opaque, and
/// states a size on paper if `pixels_in_metre` is given.
std::string encode_png(const Image& image, int pixels_in_metre = 0);

/// Writes as write_image() does, in Radiance HDR or OpenEXR.
void write_hdr_image(const std::filesystem::path& path, const HdrImage& image);

}  // namespace epipole
