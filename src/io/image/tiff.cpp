#include "io/image/tiff.h"

#include <tiffio.h>

#include <array>
#include <climits>
#include <memory>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

// Lets libtiff read bytes in memory as a file, and keeps it from printing.
class TiffReader {
 public:
  explicit TiffReader(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    const auto silence = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), silence, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), silence, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), INT_MAX);
    tiff_.reset(TIFFClientOpenExt(
        "picture", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return of(self).bytes_.size(); }, nullptr, nullptr,
        options.get()));
  }

  // Returns null if the header is unreadable.
  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

 private:
  static TiffReader& of(thandle_t self) { return *static_cast<TiffReader*>(self); }

  static tmsize_t read(thandle_t handle, void* to, tmsize_t wanted) {
    TiffReader& self = of(handle);
    if (self.place_ >= self.bytes_.size()) return 0;
    const std::size_t count = self.bytes_.copy(static_cast<char*>(to), wanted, self.place_);
    self.place_ += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    TiffReader& self = of(handle);
    return self.place_ = offset + (whence == SEEK_CUR   ? self.place_
                                   : whence == SEEK_END ? self.bytes_.size()
                                                        : 0);
  }

  std::string_view bytes_;
  toff_t place_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace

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
