#include "display/interlace.h"

#include "base/parallel.h"

namespace epipole {
namespace {

// Two neighbouring samples, and the second one's weight out of 256.
struct Tap {
  int first;
  int second;
  int weight;
};

Tap tap_at(int pixel, int pixels, int samples) {
  const double at = std::clamp((pixel + 0.5) * samples / pixels - 0.5, 0.0, samples - 1.0);
  const int first = static_cast<int>(at);
  return {first, std::min(first + 1, samples - 1),
          static_cast<int>(std::lround((at - first) * 256))};
}

}  // namespace

void interlace(const LenticularPacking& lenses, const Image& strip, int view_width,
               glm::ivec2 panel_size, glm::ivec2 corner, Image& part) {
  std::vector<Tap> columns(part.width());
  for (int x = 0; x < part.width(); ++x)
    columns[x] = tap_at(corner.x + x, panel_size.x, view_width);

  parallel_rows(part.height(), [&, corner](int row) {
    const Tap down = tap_at(corner.y + row, panel_size.y, strip.height());
    const Rgba8* const upper = strip.row(down.first);
    const Rgba8* const lower = strip.row(down.second);
    const int y = panel_size.y - 1 - (corner.y + row);
    for (int x = 0; x < part.width(); ++x) {
      const Tap across = columns[x];
      const auto subpixel = [&](int channel, std::uint8_t Rgba8::*value) {
        const int start = lenses.view(corner.x + x, y, channel) * view_width;
        const auto along = [&](const Rgba8* pixels) {
          return pixels[start + across.first].*value * (256 - across.weight) +
                 pixels[start + across.second].*value * across.weight;
        };
        return static_cast<std::uint8_t>(
            (along(upper) * (256 - down.weight) + along(lower) * down.weight + 32768) / 65536);
      };
      part.at(x, row) = {subpixel(0, &Rgba8::r), subpixel(1, &Rgba8::g), subpixel(2, &Rgba8::b)};
    }
  });
}

}  // namespace epipole
