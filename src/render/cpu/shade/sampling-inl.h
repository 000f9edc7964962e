// This kernel filters textures trilinearly, with one sample in each lane. An atlas has borders
// around its levels, so four neighbouring texels are read without wrapping. A texture's level 0 has
// none, so its edges take a slower way. Coordinates are clamped, so even a lane of NaN reads within
// the texels.
#if defined(EPIPOLE_SAMPLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SAMPLING_INL_H
#undef EPIPOLE_SAMPLING_INL_H
#else
#define EPIPOLE_SAMPLING_INL_H
#endif

#include <hwy/cache_control.h>

#include "epipole/resources.h"
#include "render/shading/mip_maps.h"
#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Names four texels of one level by the index of the top left one, and gives their weights.
struct Quad {
  Indices indices;
  std::array<real, 4> weights;
};

/// Lists the texels of an atlas that a trilinear sample reads.
struct Footprint {
  std::array<Quad, 2> quads;
  /// The count is 1 if no lane needs a second level, and otherwise 2.
  std::size_t count;
};

/// Holds the one or two levels of an atlas that a vector of samples reads.
struct Levels {
  struct Level {
    vec2 size;
    /// This is the index of the first texel of the level's border.
    Ints corner;
    real share;
  };

  std::array<Level, 2> at;
  std::size_t count;
};

/// Splits a coordinate into the nearest whole number from 0 to `most`, and the distance from half a
/// step before that. Anything out of range, even NaN, is clamped.
struct Cell {
  Ints index;
  real part;

  HWY_INLINE Cell(real value, real most) {
    value = up_to(value, most);
    index = rounded(value.v);
    part = value + 0.5F - real(to_floats(index));
  }
};

HWY_INLINE Levels::Level level_of(const Atlas& atlas, Ints level, real share) {
  // This follows the layout of Atlas::index().
  const Ints above = level - splat(1);
  const Ints corner = splat(atlas.size.x + (atlas.size.y + 2) * atlas.stride) -
                      (splat(atlas.size.x) >> hn::Max(above, splat(0))) + above + above + above;
  return {{to_floats(hn::Max(splat(atlas.size.x) >> level, splat(1))),
           to_floats(hn::Max(splat(atlas.size.y) >> level, splat(1)))},
          choose(less(splat(0), level), corner, splat(0)),
          share};
}

/// Finds the levels on either side of `detail`, which is a mip level with a fraction.
HWY_INLINE void find_levels(const Atlas& atlas, real detail, Levels& levels) {
  const auto last = static_cast<float>(atlas.levels - 1);
  detail = up_to(detail, last);
  const real finer = floor(detail);
  levels.at[0] = level_of(atlas, rounded(finer.v), 1.0F - (detail - finer));
  levels.count = any(finer < detail) ? 2 : 1;
  if (levels.count == 2)
    levels.at[1] = level_of(atlas, rounded(min(finer + 1.0F, last).v), detail - finer);
}

/// Returns four weights, which add up to `share`, for a point `part` of the way right and down.
HWY_INLINE std::array<real, 4> bilinear_weights(vec2 part, real share) {
  const real lower = part.y * share;
  const real upper = share - lower;
  return {upper - upper * part.x, upper * part.x, lower - lower * part.x, lower * part.x};
}

/// Finds the weights of the four texels around a point. The lanes in `blocky` take one texel.
HWY_INLINE void weigh_texels(vec2 part, real share, Mask blocky, Quad& quad) {
  if (any(blocky))
    part = {pick(blocky, floor(part.x + 0.5F), part.x), pick(blocky, floor(part.y + 0.5F), part.y)};
  // For sample_texture(), the weights' bits become two copies of a 16-bit fraction.
  const std::array weights = bilinear_weights(part, share);
  for (std::size_t k = 0; k < 4; ++k) {
    const Ints fraction = rounded((weights[k] * 65'535.0F).v);
    quad.weights[k] = from_bits(fraction | hn::ShiftLeft<16>(fraction));
  }
}

/// Holds the levels of a texture that a vector of samples reads.
struct TextureLevels {
  /// This is the share of level 0.
  real finest;
  /// These are levels of MipMaps::coarser. There may be none.
  Levels coarser;
};

/// Lists the texels of a texture that a vector of samples reads. Textures of one size that wrap
/// alike can share a footprint.
struct TextureFootprint {
  enum class Finest : std::uint8_t { unused, inside, at_edge };

  Footprint coarser;
  Quad finest;
  Finest use;
  /// At an edge, these are the indices of all four texels of level 0.
  std::array<Ints, 4> corners;
};

/// Finds the levels on either side of `detail`, which is a mip level with a fraction.
HWY_INLINE void find_levels(const MipMaps& maps, real detail, TextureLevels& levels) {
  const Atlas& atlas = maps.coarser;
  const auto last = static_cast<float>(atlas.levels);
  detail = up_to(detail, last);
  const real finer = floor(detail);
  const real coarser_share = detail - finer;
  const Mask is_finest = finer < 1.0F;
  levels.finest = pick(is_finest, 1.0F - coarser_share, 0.0F);
  std::size_t count = 0;
  if (!hn::AllTrue(df, is_finest)) {
    levels.coarser.at[count++] = level_of(atlas, rounded(max(finer - 1.0F, 0.0F).v),
                                          pick(is_finest, 0.0F, 1.0F - coarser_share));
  }
  if (any(finer < detail))
    levels.coarser.at[count++] = level_of(atlas, rounded(min(finer, last - 1).v), coarser_share);
  levels.coarser.count = count;
}

HWY_INLINE void find_finest_texels(const Texture& texture, vec2 place, real share, Mask blocky,
                                   TextureFootprint& footprint) {
  const glm::ivec2 size = texture.image.size();
  const Cell column(place.x * static_cast<float>(size.x), static_cast<float>(size.x));
  const Cell row(place.y * static_cast<float>(size.y), static_cast<float>(size.y));
  weigh_texels({column.part, row.part}, share, blocky, footprint.finest);
  // Each cell gives the texel after the point. Lanes without a share all read the first texels.
  const Mask is_used = 0.0F < share;
  const Ints right = choose(is_used, column.index, splat(1));
  const Ints lower = choose(is_used, row.index, splat(1));
  const Mask at_edge = hn::Or(equal(hn::Min(right, lower), splat(0)),
                              hn::Or(equal(right, splat(size.x)), equal(lower, splat(size.y))));
  if (HWY_LIKELY(!any(at_edge))) {
    footprint.use = TextureFootprint::Finest::inside;
    footprint.finest.indices.set(lower * splat(size.x) + right - splat(size.x + 1));
    return;
  }
  const auto pair_before = [](Ints after, int count, Wrap wrap) {
    const bool repeats = wrap == Wrap::repeat;
    return std::array{
        choose(equal(after, splat(0)), splat(repeats ? count - 1 : 0), after - splat(1)),
        choose(equal(after, splat(count)), splat(repeats ? 0 : count - 1), after)};
  };
  const std::array columns = pair_before(right, size.x, texture.wrap_u);
  const std::array rows = pair_before(lower, size.y, texture.wrap_v);
  footprint.use = TextureFootprint::Finest::at_edge;
  for (std::size_t k = 0; k < 4; ++k)
    footprint.corners[k] = rows[k / 2] * splat(size.x) + columns[k % 2];
}

/// Calls visit(first, stride, quad) for each quad whose texels lie in two adjacent pairs.
template <class Visit>
HWY_INLINE void for_each_quad(const MipMaps& maps, const TextureFootprint& footprint, Visit visit) {
  const bool reads_finest = footprint.use == TextureFootprint::Finest::inside;
  const auto* const finest = reinterpret_cast<const std::uint32_t*>(maps.texture->image.row(0));
  for (std::size_t i = 0; i < footprint.coarser.count + (reads_finest ? 1 : 0); ++i) {
    const bool is_coarser = i < footprint.coarser.count;
    visit(is_coarser ? maps.coarser.texels.data() : finest,
          is_coarser ? maps.coarser.stride : maps.size().x,
          is_coarser ? footprint.coarser.quads[i] : footprint.finest);
  }
}

/// Prefetches the texels of every second lane, as the other lanes' texels mostly lie beside them.
HWY_INLINE void prefetch(const MipMaps& maps, const TextureFootprint& footprint) {
  for_each_quad(maps, footprint, [](const std::uint32_t* first, int stride, const Quad& quad) {
    for (std::size_t lane = 0; lane < lanes; lane += 2) {
      hwy::Prefetch(first + quad.indices.values[lane]);
      hwy::Prefetch(first + quad.indices.values[lane] + stride);
    }
  });
}

/// Calls add(texels, weight) for each texel of a footprint.
template <class Add>
HWY_INLINE void for_each_texel(const MipMaps& maps, const TextureFootprint& footprint, Add add) {
  for_each_quad(
      maps, footprint,
      [&](const std::uint32_t* first, int stride, const Quad& quad) __attribute__((always_inline)) {
        const Fields texels = load_quads(first, first + stride, quad.indices);
        add(bits_of(texels.x), quad.weights[0]);
        add(bits_of(texels.y), quad.weights[1]);
        add(bits_of(texels.z), quad.weights[2]);
        add(bits_of(texels.w), quad.weights[3]);
      });
  if (HWY_LIKELY(footprint.use != TextureFootprint::Finest::at_edge)) return;
  const auto* const finest = reinterpret_cast<const std::int32_t*>(maps.texture->image.row(0));
  for (std::size_t k = 0; k < 4; ++k)
    add(hn::GatherIndex(di, finest, footprint.corners[k]), footprint.finest.weights[k]);
}

HWY_INLINE real wrapped(real coordinate, Wrap wrap) {
  if (wrap == Wrap::repeat) return fract(coordinate);
  if (wrap == Wrap::clamp) return saturate(coordinate);
  return 1.0F - abs(2.0F * fract(coordinate * 0.5F) - 1.0F);
}

/// Returns the base-2 logarithm of a positive number, to within 0.01.
HWY_INLINE real rough_log2(real x) {
  const real straight = real(to_floats(bits_of(x.v))) * 0x1p-23F - 127.0F;
  const real part = fract(straight);
  return straight + 0.3466F * part * (1.0F - part);
}

/// Holds a texel's channels from 0 to 1.
struct Texel {
  vec3 rgb;
  real alpha;
  /// This is about the variance of the texels that were mixed. It is set only for sRGB textures.
  real contrast;
};

/// Says where a texture is read.
struct Spot {
  vec2 uv;
  /// This is the square of a fragment's width, in texels of level 0.
  real width2;
  /// The footprint's longer side, in texture coordinates.
  vec2 length;
  /// This is the result of texture_divisions().
  real divisions;
};

/// Returns the mip level that suits a spot, with a fraction.
HWY_INLINE real detail_of(const Spot& spot) { return 0.5F * rough_log2(max(spot.width2, 1.0F)); }

HWY_INLINE void find_texture_footprint(const MipMaps& maps, const Spot& spot,
                                       const TextureLevels& levels, TextureFootprint& footprint) {
  const Texture& texture = *maps.texture;
  const vec2 place(wrapped(spot.uv.x, texture.wrap_u), wrapped(spot.uv.y, texture.wrap_v));
  footprint.use = TextureFootprint::Finest::unused;
  if (any(0.0F < levels.finest)) {
    find_finest_texels(texture, place, levels.finest,
                       texture.smooth ? hn::FirstN(df, 0) : spot.width2 < 1.0F, footprint);
  }
  footprint.coarser.count = levels.coarser.count;
  for (std::size_t i = 0; i < levels.coarser.count; ++i) {
    const Levels::Level& level = levels.coarser.at[i];
    const Cell column(place.x * level.size.x, level.size.x);
    const Cell row(place.y * level.size.y, level.size.y);
    Quad& quad = footprint.coarser.quads[i];
    quad.indices.set(row.index * splat(maps.coarser.stride) + column.index + level.corner);
    weigh_texels({column.part, row.part}, level.share, hn::FirstN(df, 0), quad);
  }
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Ints scale_halves(Ints halves, Ints weights) {
  const auto values = static_cast<std::uint32_t>(hn::GetLane(halves));
  const auto factors = static_cast<std::uint32_t>(hn::GetLane(weights));
  return splat(static_cast<int>(((values >> 16U) * (factors >> 16U) & 0xFFFF0000U) |
                                (values & 0xFFFFU) * (factors & 0xFFFFU) >> 16U));
}
#else
/// Multiplies each 16-bit half by a weight out of 65,536.
HWY_INLINE Ints scale_halves(Ints halves, Ints weights) {
  const hn::Repartition<std::uint16_t, IntTag> d16;
  return hn::BitCast(di, hn::MulHigh(hn::BitCast(d16, halves), hn::BitCast(d16, weights)));
}
#endif

/// Holds weighted sums of the four channels, as 8.8 fixed-point numbers with two in each lane.
struct ChannelSums {
  Ints red_blue;
  Ints green_alpha;

  static HWY_INLINE ChannelSums zero() { return {splat(0), splat(0)}; }

  /// `unit` is what a sum of 1 comes to.
  [[nodiscard]] HWY_INLINE Texel scaled(float unit, float bias) const {
    const auto channel = [&](Ints sum) {
      return (real(to_floats(sum & splat(0xFFFF))) + bias) * (1 / unit);
    };
    return {{channel(red_blue), channel(green_alpha), channel(hn::ShiftRight<16>(red_blue))},
            channel(hn::ShiftRight<16>(green_alpha))};
  }

  [[nodiscard]] HWY_INLINE Texel mean() const {
    // Each product was rounded down, by half a step on average.
    const Texel sum = scaled(255 * 256, 4);
    return {min(sum.rgb, vec3(1.0F)), min(sum.alpha, 1.0F)};
  }
};

HWY_INLINE ChannelSums split_channels(Ints texels) {
  const Ints high_bytes = splat(static_cast<int>(0xFF00FF00U));
  return {hn::ShiftLeft<8>(texels) & high_bytes, texels & high_bytes};
}

/// Adds `values` times `factors` to `sums`, and returns that product.
HWY_INLINE ChannelSums add_product(const ChannelSums& values, const ChannelSums& factors,
                                   ChannelSums& sums) {
  const ChannelSums product{scale_halves(values.red_blue, factors.red_blue),
                            scale_halves(values.green_alpha, factors.green_alpha)};
  sums = {sums.red_blue + product.red_blue, sums.green_alpha + product.green_alpha};
  return product;
}

/// Filters a texture that holds data.
HWY_INLINE Texel sample_texture(const MipMaps& maps, const TextureFootprint& footprint) {
  ChannelSums sums = ChannelSums::zero();
  for_each_texel(maps, footprint, [&](Ints texels, real weight) {
    add_product(split_channels(texels), {bits_of(weight.v), bits_of(weight.v)}, sums);
  });
  return sums.mean();
}

/// Filters an sRGB texture in linear light, and returns linear colours. Decoding every texel would
/// take three times as long. So their mean is decoded exactly, and a cubic fit of the curve gives
/// what that falls short of the mean of the decoded texels.
HWY_INLINE Texel sample_srgb_texture(const MipMaps& maps, const TextureFootprint& footprint) {
  std::array<ChannelSums, 3> powers{ChannelSums::zero(), ChannelSums::zero(), ChannelSums::zero()};
  for_each_texel(maps, footprint, [&](Ints texels, real weight) {
    const ChannelSums channels = split_channels(texels);
    ChannelSums term{bits_of(weight.v), bits_of(weight.v)};
    for (ChannelSums& sums : powers) term = add_product(channels, term, sums);
  });
  constexpr float white = 255.0F / 256;
  const Texel mean = powers[0].mean();
  const vec3 square = mean.rgb * mean.rgb;
  const vec3 shortfall =
      (powers[1].scaled(65'536 * white * white, 0).rgb - square) * 0.682171F +
      (powers[2].scaled(65'536 * white * white * white, 0).rgb - square * mean.rgb) * 0.305306F;
  return {decode_rgb(mean.rgb) + max(shortfall, vec3(0.0F)), mean.alpha, largest(shortfall)};
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
