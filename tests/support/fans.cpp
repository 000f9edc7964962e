#include "support/fans.h"
#include "render/cpu/slice_renderer.h"

namespace epipole::test {

Rig fan(int views, float reach, glm::ivec2 size, double perspective, float rise) {
  ViewLine line{{.perspective = perspective}, rise, {}};
  for (int i = 0; i < views; ++i)
    line.slopes.push_back(
        reach * (static_cast<float>((i + 3) % views) * 2 / static_cast<float>(views - 1) - 1));
  return {size, {line}};
}

std::vector<Image> views_of(const Frame& frame, const Rig& rig, const Style& style,
                            const PixelMask& pixel_mask) {
  ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::colour);
  make_slice_renderer()->draw(frame, rig, style, views, pixel_mask);
  return views.colours;
}

Style unshared(Style style) {
  style.sharing = false;
  return style;
}

Texture noise(Random& random, glm::ivec2 size, int least) {
  Texture texture{Image(size)};
  const auto byte = [&] { return static_cast<std::uint8_t>(random.whole(least, 255)); };
  for (Rgba8& texel : texture.image.pixels()) texel = {byte(), byte(), byte(), byte()};
  return texture;
}

}  // namespace epipole::test
