#include "io/image/tiff.h"

#include <array>
#include <climits>

#include "base/fail.h"
#include "base/text.h"
#include "io/image/tiff_reader.h"

namespace epipole {

bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  return std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                             [&](std::string_view mark) { return bytes.starts_with(mark); });
}

glm::ivec2 tiff_size(std::string_view bytes) {
  const TiffReader file(bytes);
  if (file.get() == nullptr) return glm::ivec2(0);
  glm::uvec2 size(0);
  TIFFGetField(file.get(), TIFFTAG_IMAGEWIDTH, &size.x);
  TIFFGetField(file.get(), TIFFTAG_IMAGELENGTH, &size.y);
  return {std::min<unsigned>(size.x, INT_MAX), std::min<unsigned>(size.y, INT_MAX)};
}

std::string tiff_profile(std::string_view bytes) {
  const TiffReader file(bytes);
  std::uint32_t size = 0;
  const char* data = nullptr;
  if (file.get() == nullptr || TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &size, &data) == 0)
    return {};
  return {data, size};
}

Image decode_tiff(std::string_view bytes) {
  const TiffReader file(bytes);
  std::array<char, 1024> cause{};
  if (TIFFRGBAImageOK(file.get(), cause.data()) == 0)
    fail("this kind of TIFF is not read ({}); save it with 8 or 16 bits, or as EXR",
         one_line(cause.data()));
  Image image(tiff_size(bytes));
  std::vector<std::uint32_t> packed(image.pixels().size());
  if (TIFFReadRGBAImageOriented(file.get(), image.width(), image.height(), packed.data(),
                                ORIENTATION_TOPLEFT, 1) == 0)
    fail("the picture is damaged or cut short");
  // The library multiplies colours by their alpha.
  std::ranges::transform(packed, image.pixels().begin(), [](std::uint32_t pixel) {
    const std::uint32_t alpha = TIFFGetA(pixel);
    const auto straight = [&](std::uint32_t value) {
      return static_cast<std::uint8_t>(
          alpha == 0 || alpha == 255 ? value : std::min((255 * value + alpha / 2) / alpha, 255U));
    };
    return Rgba8{straight(TIFFGetR(pixel)), straight(TIFFGetG(pixel)), straight(TIFFGetB(pixel)),
                 static_cast<std::uint8_t>(alpha)};
  });
  return image;
}

}  // namespace epipole
