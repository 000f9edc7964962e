// Filtered reads of textures and environments.
#if defined(EPIPOLE_RENDER_CPU_SAMPLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_SAMPLING_INL_H
#undef EPIPOLE_RENDER_CPU_SAMPLING_INL_H
#else
#define EPIPOLE_RENDER_CPU_SAMPLING_INL_H
#endif

#include "epipole/resources.h"
#include "render/cpu/glsl-inl.h"
#include "render/shading/environment.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// The four texels about a place, and their weights.
struct Footprint {
  std::array<Ints, 4> texels;
  std::array<real, 4> weights;
};

/// `place` is from 0 to 1. The weights add up to `share`. Lanes of `blocky` take one texel.
HWY_INLINE Footprint fetch(const Atlas& atlas, Ints level, vec2 place, real share, Mask blocky) {
  const Ints width = hn::Max(splat(atlas.size.x) >> level, splat(1));
  const Ints height = hn::Max(splat(atlas.size.y) >> level, splat(1));
  const real x = place.x * real(to_floats(width)) + 0.5F;
  const real y = place.y * real(to_floats(height)) + 0.5F;
  // Clamping the integers keeps even NaN inside the level.
  const Ints column = hn::Min(hn::Max(to_ints(x.v), splat(0)), width);
  const Ints row = hn::Min(hn::Max(to_ints(y.v), splat(0)), height);
  real right = x - real(to_floats(column));
  real down = y - real(to_floats(row));
  if (any(blocky)) {
    right = pick(blocky, floor(right + 0.5F), right);
    down = pick(blocky, floor(down + 0.5F), down);
  }

  // As in Atlas::index().
  const Ints above = hn::Max(level - splat(1), splat(0));
  const Ints corner = splat(atlas.size.x + (atlas.size.y + 2) * atlas.stride) -
                      (splat(atlas.size.x) >> above) + above + above + above;
  alignas(64) std::array<std::int32_t, lanes> index;
  store(row * splat(atlas.stride) + column + choose(less(splat(0), level), corner, splat(0)),
        index.data());
  const std::uint32_t* const top = atlas.texels.data();
  const std::uint32_t* const bottom = top + atlas.stride;
  const Fields upper = load_records([&](std::size_t lane) { return top + index[lane]; });
  const Fields lower = load_records([&](std::size_t lane) { return bottom + index[lane]; });

  const real lower_share = down * share;
  const real upper_share = share - lower_share;
  return {{bits_of(upper.x), bits_of(upper.y), bits_of(lower.x), bits_of(lower.y)},
          {upper_share - upper_share * right, upper_share * right,
           lower_share - lower_share * right, lower_share * right}};
}

/// The field of `Bits` bits at `Shift`, still multiplied by 2^Shift.
template <int Shift, int Bits>
HWY_INLINE real field(Ints texel) {
  return to_floats(texel & splat(((1 << Bits) - 1) << Shift));
}

HWY_INLINE real wrapped(real coordinate, Wrap wrap) {
  if (wrap == Wrap::repeat) return fract(coordinate);
  if (wrap == Wrap::clamp) return saturate(coordinate);
  return 1.0F - abs(2.0F * fract(coordinate * 0.5F) - 1.0F);
}

/// Within 0.01, for positive numbers.
HWY_INLINE real rough_log2(real x) {
  const real straight = real(to_floats(bits_of(x.v))) * 0x1p-23F - 127.0F;
  const real part = fract(straight);
  return straight + 0.3466F * part * (1.0F - part);
}

/// Channels from 0 to 1, as they are stored.
struct Texel {
  vec3 rgb;
  real alpha;
};

/// Trilinear. `footprint2` is the square of a fragment's width in texels of level 0.
template <bool WithAlpha>
HWY_INLINE Texel sample_texture(const Atlas& atlas, const Texture& texture, vec2 uv,
                                real footprint2) {
  const vec2 place(wrapped(uv.x, texture.wrap_u), wrapped(uv.y, texture.wrap_v));
  const Ints last = splat(atlas.levels - 1);
  const real detail = min(0.5F * rough_log2(max(footprint2, 1.0F)), to_floats(last));
  Ints level = hn::Min(hn::Max(to_ints(detail.v), splat(0)), last);
  const real coarser = detail - real(to_floats(level));
  const Mask blocky = texture.smooth ? hn::FirstN(df, 0) : footprint2 < 1.0F;

  Texel sum{vec3(0.0F), 0.0F};
  real share = 1.0F - coarser;
  for (int turn = any(0.0F < coarser) ? 2 : 1; turn > 0; --turn) {
    const Footprint footprint = fetch(atlas, level, place, share, blocky);
    for (std::size_t k = 0; k < 4; ++k) {
      const Ints texel = footprint.texels[k];
      sum.rgb = sum.rgb + vec3(field<0, 8>(texel), field<8, 8>(texel), field<16, 8>(texel)) *
                              footprint.weights[k];
      if (WithAlpha) sum.alpha = sum.alpha + field<0, 8>(hn::ShiftRight<24>(texel)) * footprint.weights[k];
    }
    level = hn::Min(level + splat(1), last);
    share = coarser;
  }
  return {sum.rgb * (glm::vec3(1, 0x1p-8F, 0x1p-16F) / 255.0F), sum.alpha * (1.0F / 255)};
}

HWY_INLINE vec3 sample_reflection(const FilteredEnvironment& environment, vec3 direction,
                                  real roughness) {
  const vec2 place = octahedral(direction);
  const Ints last = splat(FilteredEnvironment::levels - 1);
  const real detail = roughness * real(to_floats(last));
  Ints level = hn::Min(hn::Max(to_ints(detail.v), splat(0)), last);
  const real coarser = detail - real(to_floats(level));

  vec3 sum(0.0F);
  real share = 1.0F - coarser;
  for (int turn = any(0.0F < coarser) ? 2 : 1; turn > 0; --turn) {
    const Footprint footprint =
        fetch(environment.reflections, level, place, share, hn::FirstN(df, 0));
    for (std::size_t k = 0; k < 4; ++k) {
      const Ints texel = footprint.texels[k];
      // The shared exponent goes straight into a float's, which makes this 2^(exponent - 31).
      const real unit = from_bits((hn::ShiftRight<4>(texel) & splat(31 << 23)) | splat(96 << 23));
      sum = sum + vec3(field<0, 9>(texel), field<9, 9>(texel), field<18, 9>(texel)) *
                      (unit * footprint.weights[k]);
    }
    level = hn::Min(level + splat(1), last);
    share = coarser;
  }
  return sum * (glm::vec3(0x1p7F, 0x1p-2F, 0x1p-11F) * environment.scale);
}

HWY_INLINE vec3 sample_irradiance(const FilteredEnvironment& environment, vec3 n) {
  const auto& c = environment.irradiance;
  const vec3 sum = vec3(c[0]) + vec3(c[1]) * n.x + vec3(c[2]) * n.y + vec3(c[3]) * n.z +
                   vec3(c[4]) * (n.x * n.y) + vec3(c[5]) * (n.y * n.z) + vec3(c[6]) * (n.x * n.z) +
                   vec3(c[7]) * (n.x * n.x - n.y * n.y) + vec3(c[8]) * (3.0F * n.z * n.z - 1.0F);
  return max(sum, vec3(0.0F));
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
