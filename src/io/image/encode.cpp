#include <libdeflate.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "base/fail.h"
#include "base/file.h"
#include "base/parallel.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/png_chunks.h"

namespace epipole {
namespace {

// PNG's Up filter, which is cheap and suits renderings.
template <int Channels>
void filter_rows(const Image& image, std::uint8_t* rows) {
  const std::ptrdiff_t width = image.width();
  const std::vector<Rgba8> above_first(width, {0, 0, 0, 0});
  parallel_rows(image.height(), [&](int y) {
    const std::uint8_t* row = &image.row(y)->r;
    const std::uint8_t* above = y == 0 ? &above_first.data()->r : &image.row(y - 1)->r;
    std::uint8_t* out = rows + y * (width * Channels + 1);
    *out++ = 2;
    for (const std::uint8_t* const end = row + 4 * width; row != end; row += 4, above += 4) {
      for (int k = 0; k < Channels; ++k) *out++ = static_cast<std::uint8_t>(row[k] - above[k]);
    }
  });
}

}  // namespace

// libdeflate with our own chunks is several times faster than libpng's defaults.
std::string encode_png(const Image& image, int pixels_in_metre) {
  const bool opaque = std::ranges::all_of(image.pixels(), [](Rgba8 p) { return p.a == 255; });
  const std::size_t size = image.pixels().size() * (opaque ? 3 : 4) + image.height();
  // NOLINTBEGIN(modernize-avoid-c-arrays): a vector would clear every page, needed or not.
  const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(size);
  (opaque ? filter_rows<3> : filter_rows<4>)(image, rows.get());

  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  // NOLINTEND(modernize-avoid-c-arrays)
  const std::string_view data(packed.get(), libdeflate_zlib_compress(compressor.get(), rows.get(),
                                                                     size, packed.get(), room));

  std::string png = png_start(image.size(), !opaque, pixels_in_metre);
  append_png_data(png, data);
  png += png_end();
  return png;
}

std::string encode_jpeg(const Image& image) {
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  // Full chroma, as an anaglyph carries its depth in colour.
  const int status = tjCompress2(encoder.get(), &image.at(0, 0).r, image.width(), 0, image.height(),
                                 TJPF_RGBA, &bytes, &size, TJSAMP_444, 95, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (status != 0) fail("cannot encode a JPEG: {}", tjGetErrorStr2(encoder.get()));
  return {reinterpret_cast<const char*>(bytes), size};
}

ImageFormat image_format_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png") return ImageFormat::png;
  if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
  fail<OptionError>("{}: a picture's name must end in .png, .jpg or .jpeg", path.string());
}

void write_image(const std::filesystem::path& path, const Image& image) {
  write_image(path, image, 0);
}

void write_image(const std::filesystem::path& path, const Image& image, int pixels_in_metre) {
  const ImageFormat format = image_format_of(path);
  within(path.string(), [&] {
    if (image.empty()) fail("the picture has no pixels");
    check_image_size(image.size());
    write_file(
        path, format == ImageFormat::png ? encode_png(image, pixels_in_metre) : encode_jpeg(image));
  });
}

}  // namespace epipole
