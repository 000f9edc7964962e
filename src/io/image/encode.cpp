#include <turbojpeg.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "base/fail.h"
#include "base/parallel.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/png_rows.h"
#include "io/outputs.h"
#include "io/provenance.h"
#include "platform/file.h"

namespace epipole {

std::string encode_png(const Image& image, int pixels_in_metre) {
  std::atomic<bool> has_alpha = false;
  parallel_rows(image.height(), [&](int y) {
    if (std::any_of(image.row(y), image.row(y + 1), [](Rgba8 p) { return p.a < 255; }))
      has_alpha = true;
  });
  return encode_png_file(image, has_alpha, pixels_in_metre);
}

std::string encode_jpeg(const Image& image, int quality) {
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  // Chroma is usually not subsampled, because an anaglyph carries its depth in colour.
  const int status =
      tjCompress2(encoder.get(), &image.at(0, 0).r, image.width(), 0, image.height(), TJPF_RGBA,
                  &bytes, &size, quality < 95 ? TJSAMP_420 : TJSAMP_444, quality, 0);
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

void write_image_sparing(const std::filesystem::path& path, const Image& image,
                         const std::vector<std::string>& inputs) {
  Outputs outputs;
  outputs.add_inputs(inputs);
  outputs.claim(path, Naming::typed);
  write_image(path, image);
}

void write_image(const std::filesystem::path& path, const Image& image, int pixels_in_metre,
                 const std::string& job_id) {
  const ImageFormat format = image_format_of(path);
  std::string bytes = within(path.string(), [&] {
    if (image.empty()) fail("the picture has no pixels");
    check_image_size(image.size());
    return format == ImageFormat::png ? encode_png(image, pixels_in_metre) : encode_jpeg(image);
  });
  write_sealed(path, with_job_id(std::move(bytes), job_id));
}

}  // namespace epipole
