#include "io/image/depth_map.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "io/image/codecs.h"
#include "io/image/exr_texture.h"
#include "platform/file.h"

namespace epipole {
namespace {

void read_exr_depths(const std::filesystem::path& path, Raster<float>& depths) try {
  Imf::InputFile file(path.c_str());
  const Imath::Box2i window = file.header().dataWindow();
  for (const char* name : {"Z", "Y", "R"}) {
    if (file.header().channels().findChannel(name) == nullptr) continue;
    Imf::FrameBuffer buffer;
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, depths.row(0), window));
    file.setFrameBuffer(buffer);
    return file.readPixels(window.min.y, window.max.y);
  }
  fail("it has no channel Z, Y or R");
} catch (const Iex::BaseExc& error) {
  fail("the depth map is damaged or cut short: {}", one_line(error.what()));
}

void read_png_depths(std::string_view bytes, float metres_in_step, Raster<float>& depths) {
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length = static_cast<int>(bytes.size());
  if (!holds_distances(bytes))
    fail(
        "a depth map must hold true distances, as a 16-bit PNG or an EXR; for a matte, use --mask");
  glm::ivec2 size(0);
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> steps(
      stbi_load_16_from_memory(data, length, &size.x, &size.y, nullptr, 1), stbi_image_free);
  if (!steps) fail("the depth map is damaged or cut short");
  std::transform(steps.get(), steps.get() + depths.pixels().size(), depths.row(0),
                 [&](stbi_us step) { return static_cast<float>(step) * metres_in_step; });
}

}  // namespace

bool holds_distances(std::string_view bytes) {
  return is_exr(bytes) || stbi_is_16_bit_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                                     static_cast<int>(bytes.size())) != 0;
}

Raster<float> read_depth_map(const std::filesystem::path& path, double metres_in_step) {
  return within(path.string(), [&] {
    const std::string bytes = read_file(path);
    const glm::ivec2 size = encoded_image_size(bytes);
    if (size.x == 0) fail("not a PNG or OpenEXR picture");
    check_image_size(size);
    Raster<float> depths(size);
    is_exr(bytes) ? read_exr_depths(path, depths)
                  : read_png_depths(bytes, static_cast<float>(metres_in_step), depths);
    std::ranges::replace_if(
        depths.pixels(), [](float depth) { return !(depth > 0); },
        std::numeric_limits<float>::infinity());
    return depths;
  });
}

}  // namespace epipole
