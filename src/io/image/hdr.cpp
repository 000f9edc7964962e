#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <stb_image.h>

#include <cstring>
#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/exr_texture.h"
#include "platform/file.h"

namespace epipole {
namespace {

void check_map_size(std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) fail("the map has no pixels");
  check_limit(std::max(width, height), limits::texture_side, "pixels on a side of a map");
}

// Feeds stb_image through callbacks, which see it ask for too much and give it bytes that end any
// run. By itself it takes the end of its input for zeros, which would read as darkness or never
// finish.
struct Source {
  std::string_view rest;
  bool overrun = false;

  static int read(void* user, char* out, int wanted) {
    Source& source = *static_cast<Source*>(user);
    if (source.rest.empty()) {
      source.overrun = true;
      out[0] = '\n';
      return 1;
    }
    const std::size_t count = source.rest.copy(out, wanted);
    source.rest.remove_prefix(count);
    return static_cast<int>(count);
  }
  static void skip(void* user, int count) {
    std::string_view& rest = static_cast<Source*>(user)->rest;
    rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
  }
  static int at_end(void* user) { return static_cast<Source*>(user)->overrun ? 1 : 0; }
};

HdrImage decode_radiance(std::string_view bytes) {
  glm::ivec2 size{0};
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(bytes.size()), &size.x, &size.y, nullptr) == 0) {
    fail("the map's header is damaged, or its pixels are not RGBE from the top down");
  }
  check_map_size(size.x, size.y);
  Source source{bytes};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  const std::unique_ptr<float, decltype(&stbi_image_free)> pixels(
      stbi_loadf_from_callbacks(&callbacks, &source, &size.x, &size.y, nullptr, 3),
      stbi_image_free);
  if (!pixels || source.overrun) fail("the map is damaged or cut short");
  HdrImage map(size);
  std::memcpy(&map.at(0, 0).x, pixels.get(), map.pixels().size_bytes());
  return map;
}

// Reads a file of luminance, with or without chroma. The library converts that only to half floats.
void read_exr_luminance(const std::filesystem::path& path, HdrImage& map) {
  Imf::RgbaInputFile file(path.c_str());
  const Imath::Box2i window = file.dataWindow();
  std::vector<Imf::Rgba> pixels(map.pixels().size());
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, map.width());
  file.readPixels(window.min.y, window.max.y);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    map.pixels()[i] = {float{pixels[i].r}, float{pixels[i].g}, float{pixels[i].b}};
  }
}

HdrImage read_exr(const std::filesystem::path& path) {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  check_map_size(std::int64_t{window.max.x} - window.min.x + 1,
                 std::int64_t{window.max.y} - window.min.y + 1);
  HdrImage map({window.size().x + 1, window.size().y + 1}, glm::vec3(0));
  const Imf::ChannelList& channels = file.header().channels();
  if (channels.findChannel("R") == nullptr) {
    if (channels.findChannel("Y") == nullptr) fail("the map has no R, G, B or Y channels");
    read_exr_luminance(path, map);
    return map;
  }
  Imf::FrameBuffer buffer;
  for (int k = 0; k < 3; ++k) {
    buffer.insert(std::string(1, "RGB"[k]),
                  Imf::Slice::Make(Imf::FLOAT, &map.at(0, 0)[k], window, sizeof(glm::vec3)));
  }
  file.setFrameBuffer(buffer);
  file.readPixels(window.min.y, window.max.y);
  return map;
}

}  // namespace

HdrImage read_hdr_image(const std::filesystem::path& path) {
  return within(path.string(), [&] {
    const std::string bytes = read_file(path);
    if (bytes.starts_with("#?")) return decode_radiance(bytes);
    if (!is_exr(bytes) && encoded_image_size(bytes).x > 0)
      fail(
          "not a Radiance HDR or OpenEXR picture but an ordinary one, whose lamps are clipped; "
          "'epipole ar merge' makes HDR from a bracket");
    if (!is_exr(bytes)) fail("not a Radiance HDR or OpenEXR picture");
    try {
      return read_exr(path);
    } catch (const Iex::BaseExc& error) {
      fail("the map is damaged or cut short: {}", one_line(error.what()));
    }
  });
}

}  // namespace epipole
