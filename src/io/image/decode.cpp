#include <stb_image.h>
#include <webp/decode.h>

#include <cstring>
#include <memory>

#include "base/fail.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/colour_transform.h"
#include "io/image/exr_texture.h"
#include "io/image/heif.h"
#include "io/image/metadata.h"
#include "io/image/tiff.h"
#include "platform/file.h"

namespace epipole {
namespace {

const std::uint8_t* data_of(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

bool is_webp(std::string_view bytes) { return bytes.starts_with("RIFF"); }

Image stored_pixels(std::string_view bytes, glm::ivec2 size) {
  if (is_tiff(bytes)) return decode_tiff(bytes);
  if (is_webp(bytes)) {
    Image image(size);
    if (WebPDecodeRGBAInto(data_of(bytes), bytes.size(), &image.at(0, 0).r,
                           image.pixels().size_bytes(), 4 * size.x) == nullptr) {
      fail("the picture is damaged or cut short");
    }
    return image;
  }
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &size.x, &size.y,
                            nullptr, 4),
      stbi_image_free);
  if (!pixels) fail("the picture is damaged or cut short");
  Image image(size);
  std::memcpy(&image.at(0, 0).r, pixels.get(), image.pixels().size_bytes());
  return image;
}

}  // namespace

void check_image_size(glm::ivec2 size) {
  check_limit(std::max(size.x, size.y), limits::picture_side, "pixels on a side of a picture");
  check_limit(static_cast<std::size_t>(size.x) * size.y, limits::picture_pixels,
              "pixels in a picture");
}

glm::ivec2 encoded_image_size(std::string_view bytes) {
  if (is_tiff(bytes)) return tiff_size(bytes);
  if (is_exr(bytes)) return exr_size(bytes);
  glm::ivec2 size{0};
  const int known = is_webp(bytes)
                        ? WebPGetInfo(data_of(bytes), bytes.size(), &size.x, &size.y)
                        : stbi_info_from_memory(data_of(bytes), static_cast<int>(bytes.size()),
                                                &size.x, &size.y, nullptr);
  // A top-down BMP states a negative height.
  return known != 0 && size.x > 0 ? glm::ivec2(size.x, std::abs(size.y)) : glm::ivec2(0);
}

Image decode_image(std::string_view bytes, bool is_colour) {
  if (is_heif(bytes)) return decode_heif(bytes, false).colour;
  const glm::ivec2 size = encoded_image_size(bytes);
  if (size.x == 0 || size.y == 0)
    fail("not a readable PNG, JPEG, HEIC, WebP, TIFF, EXR, BMP, TGA or GIF picture");
  check_image_size(size);
  if (is_exr(bytes)) return decode_exr(bytes, is_colour);
  Image image = stored_pixels(bytes, size);
  if (!is_colour) return image;
  if (const auto transform = ColourTransform::from_profile(read_metadata(bytes).icc_profile))
    transform->apply(image);
  return image;
}

Image read_image(const std::filesystem::path& path) {
  return within(path.string(), [&] { return decode_image(read_file(path)); });
}

}  // namespace epipole
