#include "render/shading/mip_maps.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/colour.h"
#include "base/parallel.h"

namespace epipole {
namespace {

// Returns the mean of the texels of `level` from `first` up to `end`.
Rgba8 average(const Atlas& atlas, int level, glm::ivec2 first, glm::ivec2 end, TexelKind kind) {
  const SrgbTables& srgb = SrgbTables::get();
  glm::vec4 sum{0};
  float weights = 0;
  for (int y = first.y; y < end.y; ++y) {
    const std::uint32_t* row = &atlas.texels[atlas.index(level, 0, y)];
    for (int x = first.x; x < end.x; ++x) {
      const auto texel = std::bit_cast<Rgba8>(row[x]);
      const auto alpha = static_cast<float>(texel.a);
      const float weight = kind == TexelKind::srgb_with_coverage ? alpha + 0.01F : 1;
      const glm::vec3 value =
          kind == TexelKind::data ? glm::vec3(texel.r, texel.g, texel.b) : srgb.decode(texel);
      sum += glm::vec4(value * weight, alpha);
      weights += weight;
    }
  }
  const glm::vec3 mean = glm::vec3(sum) / weights;
  const glm::ivec2 count = end - first;
  const glm::u8vec4 bytes(glm::vec4(mean, sum.a / static_cast<float>(count.x * count.y)) + 0.5F);
  return kind == TexelKind::data ? Rgba8{bytes.r, bytes.g, bytes.b, bytes.a}
                                 : srgb.encode(mean, bytes.a);
}

void halve(Atlas& atlas, int level, TexelKind kind) {
  const glm::ivec2 from = atlas.level_size(level - 1);
  const glm::ivec2 to = atlas.level_size(level);
  parallel_rows(to.y, [&](int y) {
    std::uint32_t* row = &atlas.texels[atlas.index(level, 0, y)];
    for (int x = 0; x < to.x; ++x) {
      const glm::ivec2 at(x, y);
      row[x] = std::bit_cast<std::uint32_t>(
          average(atlas, level - 1, at * from / to, (at + 1) * from / to, kind));
    }
  });
}

void fill_border(Atlas& atlas, int level, const Texture& texture) {
  const glm::ivec2 size = atlas.level_size(level);
  const auto at = [&](int x, int y) { return &atlas.texels[atlas.index(level, x, y)]; };
  const bool repeats_u = texture.wrap_u == Wrap::repeat;
  const bool repeats_v = texture.wrap_v == Wrap::repeat;
  for (int y = 0; y < size.y; ++y) {
    *at(-1, y) = *at(repeats_u ? size.x - 1 : 0, y);
    *at(size.x, y) = *at(repeats_u ? 0 : size.x - 1, y);
  }
  std::copy_n(at(-1, repeats_v ? size.y - 1 : 0), size.x + 2, at(-1, -1));
  std::copy_n(at(-1, repeats_v ? 0 : size.y - 1), size.x + 2, at(-1, size.y));
}

}  // namespace

TexelKind texel_kind(const Material& material, Slot slot) {
  switch (slot) {
    case Slot::colour:
      return material.alpha_mode == AlphaMode::opaque ? TexelKind::srgb
                                                      : TexelKind::srgb_with_coverage;
    case Slot::emissive:
    case Slot::specular:
    case Slot::sheen:
      return TexelKind::srgb;
    default:
      return TexelKind::data;
  }
}

Atlas make_mip_maps(const Texture& texture, TexelKind kind) {
  static_assert(std::endian::native == std::endian::little, "samplers find red in the low byte");
  const Image& image = texture.image;
  const auto longest = static_cast<unsigned>(std::max(image.width(), image.height()));
  Atlas atlas(image.size(), static_cast<int>(std::bit_width(longest)));
  for (int y = 0; y < image.height(); ++y) {
    std::memcpy(&atlas.texels[atlas.index(0, 0, y)], image.row(y), sizeof(Rgba8) * image.width());
  }
  atlas.has_holes = kind == TexelKind::srgb_with_coverage &&
                    std::ranges::any_of(image.pixels(), [](Rgba8 texel) { return texel.a < 16; });
  for (int level = 0; level < atlas.levels; ++level) {
    if (level > 0) halve(atlas, level, kind);
    fill_border(atlas, level, texture);
  }
  return atlas;
}

}  // namespace epipole
