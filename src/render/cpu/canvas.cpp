#include "render/cpu/canvas.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/canvas.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE Ints rounded(real value) { return rounded(value.v); }

void accumulate(const Fragments& fragments, const Shades& shades, Canvas& canvas) {
  const std::size_t count = fragments.count;
  alignas(64) Fragments::Field<std::uint64_t> packed;
  for (std::size_t i = 0; i < count; i += lanes) {
    const real weight = real(load(&fragments.weight[i])) * Canvas::unit;
    const Ints red = rounded(weight * real(load(&shades.colour[0][i])));
    const Ints green = rounded(weight * real(load(&shades.colour[1][i])));
    const Ints blue = rounded(weight * real(load(&shades.colour[2][i])));
    hn::StoreInterleaved2(from_bits(red | hn::ShiftLeft<16>(green)),
                          from_bits(blue | hn::ShiftLeft<16>(rounded(weight))), df,
                          reinterpret_cast<float*>(&packed[i]));
  }
  std::uint64_t* const sums = canvas.sums.data();
  for (std::size_t i = 0; i < count; ++i) sums[fragments.place[i]] += packed[i];
}

HWY_INLINE real low_half(Floats pairs) {
  return real(to_floats(bits_of(pairs) & splat(0xFFFF))) * (1 / Canvas::unit);
}

HWY_INLINE real high_half(Floats pairs) {
  return low_half(from_bits(hn::ShiftRight<16>(bits_of(pairs))));
}

HWY_INLINE Ints to_byte(real linear) { return rounded(encode_srgb(min(linear, 1.0F)) * 255.0F); }

HWY_INLINE Ints to_pixels(vec3 sum, real coverage, const glm::vec4& background) {
  coverage = min(coverage, 1.0F);
  const bool opaque = background.a > 0;
  const vec3 colour = opaque ? sum + vec3(glm::vec3(background)) * (1.0F - coverage)
                             : sum * (1.0F / max(coverage, 1e-5F));
  return to_byte(colour.x) | hn::ShiftLeft<8>(to_byte(colour.y)) |
         hn::ShiftLeft<16>(to_byte(colour.z)) |
         hn::ShiftLeft<24>(opaque ? splat(255) : rounded(coverage * 255.0F));
}

void encode(Canvas& canvas, const Run& run, const Extent& drawn, const glm::vec4& background) {
  const std::size_t start = static_cast<std::size_t>(run.view) * canvas.stride;
  auto* const sums = reinterpret_cast<float*>(&canvas.sums[start]);
  auto* const out = reinterpret_cast<std::int32_t*>(&canvas.colour[start]);
  const Ints blank = to_pixels(vec3(0.0F), 0.0F, background);
  const Extent extent = drawn;
  for (int x = run.first, end = run.end; x < end; x += lane_count) {
    if (x >= extent.end || x + lane_count <= extent.first) {
      store(blank, out + x);
      continue;
    }
    float* const pairs = sums + std::ptrdiff_t{2} * x;
    Floats red_green;
    Floats blue_coverage;
    load_pairs(pairs, red_green, blue_coverage);
    store(hn::Zero(df), pairs);
    store(hn::Zero(df), pairs + lanes);
    store(to_pixels(vec3(low_half(red_green), high_half(red_green), low_half(blue_coverage)),
                    high_half(blue_coverage), background),
          out + x);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(accumulate);
HWY_EXPORT(encode);

void accumulate(const Fragments& fragments, const Shades& shades, Canvas& canvas) {
  HWY_DYNAMIC_DISPATCH(accumulate)(fragments, shades, canvas);
}

void encode(Canvas& canvas, const Run& run, const Extent& drawn, const glm::vec4& background) {
  HWY_DYNAMIC_DISPATCH(encode)(canvas, run, drawn, background);
}

}  // namespace epipole::cpu
#endif
