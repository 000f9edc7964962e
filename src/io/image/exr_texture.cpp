#include "io/image/exr_texture.h"

#include <IexBaseExc.h>
#include <ImfHeader.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include <climits>

#include "base/colour.h"
#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

Rgba8 texel_of(const Imf::Rgba& pixel, bool is_colour) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(value > 0 ? std::lround(255 * std::min(value, 1.0F)) : 0);
  };
  const float alpha = pixel.a;
  const glm::vec3 stored(float{pixel.r}, float{pixel.g}, float{pixel.b});
  if (!is_colour) return {byte(stored.r), byte(stored.g), byte(stored.b), byte(alpha)};
  // The format multiplies colours by their alpha.
  return SrgbTables::get().encode(alpha > 0 && alpha < 1 ? stored / alpha : stored, byte(alpha));
}

}  // namespace

bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

glm::ivec2 exr_size(std::string_view bytes) try {
  constexpr std::size_t max_header_bytes = 1 << 20;
  Imf::StdISStream stream;
  stream.str(std::string(bytes.substr(0, max_header_bytes)));
  // The magic number and the version come first.
  stream.seekg(8);
  Imf::Header header;
  int version = 0;
  header.readFrom(stream, version);
  const Imath::Box2i window = header.dataWindow();
  const auto side = [](std::int64_t low, std::int64_t high) {
    return static_cast<int>(std::clamp<std::int64_t>(high - low + 1, 0, INT_MAX));
  };
  return {side(window.min.x, window.max.x), side(window.min.y, window.max.y)};
} catch (const Iex::BaseExc&) {
  return glm::ivec2(0);
}

Image decode_exr(std::string_view bytes, bool is_colour) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i window = file.dataWindow();
  Image image({window.size().x + 1, window.size().y + 1});
  std::vector<Imf::Rgba> pixels(image.pixels().size());
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, image.width());
  file.readPixels(window.min.y, window.max.y);
  std::ranges::transform(pixels, image.pixels().begin(),
                         [&](const Imf::Rgba& pixel) { return texel_of(pixel, is_colour); });
  return image;
} catch (const Iex::BaseExc& error) {
  fail("the picture is damaged or cut short: {}", one_line(error.what()));
}

}  // namespace epipole
