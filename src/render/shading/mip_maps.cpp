#include "render/shading/mip_maps.h"

#include <algorithm>
#include <bit>

#include "base/colour.h"
#include "base/parallel.h"

namespace epipole {
namespace {

// Points to the texels of one level.
struct LevelTexels {
  const Rgba8* first;
  std::ptrdiff_t stride;
  glm::ivec2 size;
};

// Returns the mean of the texels from `first` up to `end`.
template <TexelKind Kind>
[[gnu::always_inline]] inline Rgba8 average(const LevelTexels& level, glm::ivec2 first,
                                            glm::ivec2 end, const SrgbTables& srgb) {
  glm::ivec4 bytes{0};
  glm::vec3 light{0};
  float weights = 0;
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) {
      const Rgba8 texel = level.first[y * level.stride + x];
      const float weight =
          Kind == TexelKind::srgb_with_coverage ? static_cast<float>(texel.a) + 0.01F : 1;
      bytes += glm::ivec4(texel.r, texel.g, texel.b, texel.a);
      if constexpr (Kind != TexelKind::data) light += srgb.decode(texel) * weight;
      weights += weight;
    }
  }
  const int count = (end.x - first.x) * (end.y - first.y);
  const glm::u8vec4 mean((bytes + count / 2) / count);
  if constexpr (Kind == TexelKind::data) return {mean.r, mean.g, mean.b, mean.a};
  return srgb.encode(light / weights, mean.a);
}

template <TexelKind Kind>
void halve(const LevelTexels& from, int level, Atlas& atlas) {
  const glm::ivec2 to = atlas.level_size(level);
  const SrgbTables& srgb = SrgbTables::get();
  parallel_rows(to.y, [&, from, to](int y) {
    std::uint32_t* const row = &atlas.texels[atlas.index(level, 0, y)];
    // Even sizes have a loop of their own, which the compiler unrolls.
    if (from.size == 2 * to) {
      for (int x = 0; x < to.x; ++x) {
        const LevelTexels quad{from.first + 2 * (y * from.stride + x), from.stride, {2, 2}};
        row[x] = std::bit_cast<std::uint32_t>(average<Kind>(quad, {0, 0}, {2, 2}, srgb));
      }
      return;
    }
    for (int x = 0; x < to.x; ++x) {
      const glm::ivec2 at(x, y);
      row[x] = std::bit_cast<std::uint32_t>(
          average<Kind>(from, at * from.size / to, (at + 1) * from.size / to, srgb));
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

MipMaps make_mip_maps(const Texture& texture, TexelKind kind) {
  static_assert(std::endian::native == std::endian::little, "samplers find red in the low byte");
  const Image& image = texture.image;
  const glm::ivec2 half = glm::max(image.size() / 2, 1);
  const auto longest = static_cast<unsigned>(std::max(half.x, half.y));
  Atlas atlas(half, static_cast<int>(std::bit_width(longest)));
  const auto make_level = kind == TexelKind::data   ? halve<TexelKind::data>
                          : kind == TexelKind::srgb ? halve<TexelKind::srgb>
                                                    : halve<TexelKind::srgb_with_coverage>;
  LevelTexels finer{image.row(0), image.width(), image.size()};
  for (int level = 0; level < atlas.levels; ++level) {
    make_level(finer, level, atlas);
    fill_border(atlas, level, texture);
    finer = {reinterpret_cast<const Rgba8*>(&atlas.texels[atlas.index(level, 0, 0)]), atlas.stride,
             atlas.level_size(level)};
  }
  return {&texture, std::move(atlas),
          kind == TexelKind::srgb_with_coverage &&
              std::ranges::any_of(image.pixels(), [](Rgba8 texel) { return texel.a < 16; })};
}

}  // namespace epipole
