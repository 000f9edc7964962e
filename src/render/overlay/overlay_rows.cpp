// These kernels blend lines and text over a row, with one pixel in each lane. Vectors start at
// multiples of their width, so that one which was just stored can be loaded at once.

#include "render/overlay/overlay_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/overlay/overlay_rows.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Pixels are multiplied as their even and their odd bytes, each in 16 bits.
#if HWY_TARGET == HWY_SCALAR
using Pairs = hn::Vec<UintTag>;

HWY_INLINE Pairs as_pairs(Ints values) { return hn::BitCast(du, values); }
HWY_INLINE Pairs as_factor(Ints part) { return as_pairs(part); }
HWY_INLINE Pairs odd_bytes(Pairs pairs) {
  return hn::ShiftRight<8>(pairs) & as_pairs(splat(0xFF00FF));
}
HWY_INLINE Pairs over_255(Pairs products) {
  products = products + as_pairs(splat(0x800080));
  return odd_bytes(products + odd_bytes(products));
}
#else
using PairTag = hn::Repartition<std::uint16_t, FloatTag>;
using Pairs = hn::Vec<PairTag>;

HWY_INLINE Pairs as_pairs(Ints values) { return hn::BitCast(PairTag{}, values); }
HWY_INLINE Pairs as_factor(Ints part) { return as_pairs(part | hn::ShiftLeft<16>(part)); }
HWY_INLINE Pairs odd_bytes(Pairs pairs) { return hn::ShiftRight<8>(pairs); }
HWY_INLINE Pairs over_255(Pairs products) {
  return hn::MulHigh(products + hn::Set(PairTag{}, 128), hn::Set(PairTag{}, 257));
}
#endif

HWY_INLINE Pairs even_bytes(Ints pixels) { return as_pairs(pixels & splat(0xFF00FF)); }
HWY_INLINE Ints alpha_of(Ints pixels) { return hn::ShiftRight<24>(pixels) & splat(255); }

// Returns `part` over 255 of each byte of `pixels`, and the rest of each byte of `other`.
HWY_INLINE Ints mixed(Ints pixels, Ints part, Ints other) {
  const Pairs own = as_factor(part);
  const Pairs rest = as_factor(part ^ splat(255));
  const Pairs even = even_bytes(pixels) * own + even_bytes(other) * rest;
  const Pairs odd = odd_bytes(as_pairs(pixels)) * own + odd_bytes(as_pairs(other)) * rest;
  return hn::BitCast(di, over_255(even) | hn::ShiftLeft<8>(over_255(odd)));
}

// The colours of `top` are multiplied by their alpha, and those at `to` are not.
template <bool Opaque>
HWY_INLINE void blend_over(Ints top, Rgba8* to) {
  auto* const out = reinterpret_cast<std::int32_t*>(to);
  const Ints under = load(out);
  const Ints clear = splat(255) - alpha_of(top);
  if constexpr (Opaque) {
    store(hn::BitCast(di, hn::BitCast(du, top) + hn::BitCast(du, mixed(under, clear, splat(0)))),
          out);
  } else {
    const Channels above = channels_of(top);
    const Channels below = channels_of(under);
    const real weight = below.alpha * real(to_floats(clear)) * (1.0F / (255 * 255));
    const real alpha = above.alpha + weight * 255.0F;
    const vec3 colour = (above.rgb + below.rgb * weight) * (255.0F / max(alpha, 1e-3F));
    store(choose(0.0F < above.alpha, pixels_of({colour, alpha}), under), out);
  }
}

HWY_INLINE Mask lie_within(Ints columns, int first, int end) {
  return hn::AndNot(less(columns, splat(first)), less(columns, splat(end)));
}

HWY_INLINE int column_within(float x, int first, int end) {
  return static_cast<int>(
      std::min(std::max(x, static_cast<float>(first)), static_cast<float>(end)));
}

HWY_INLINE void copy_run(const RowUnder& under, const Run run, Rgba8* pixels) {
  auto* const out = reinterpret_cast<std::int32_t*>(pixels);
  const Ints blank = splat(std::bit_cast<std::int32_t>(under.blank));
  const Run drawn = under.drawn;
  int x = run.first;
  for (; x + lane_count <= std::min(drawn.first, run.end); x += lane_count) store(blank, out + x);
  for (; x < std::min(drawn.end, run.end); x += lane_count)
    store(bits_of(load_some(under.colours + x, run.end - x)), out + x);
  for (; x < run.end; x += lane_count) store(blank, out + x);
}

template <bool Opaque>
HWY_INLINE Run blend_run(const OverlayRow& row, const RowUnder& under, const Run run,
                         Rgba8* pixels) {
  copy_run(under, run, pixels);
  const float slope = under.slope;
  const Run drawn = under.drawn;
  Run changed = drawn.first < drawn.end ? drawn : Run{run.view, run.end, run.first};
  for (const Crossing& line : row.crossings) {
    const auto seen = [slope](glm::vec2 value) { return value.x + slope * value.y; };
    const float one = seen(line.first_x);
    const float other = seen(line.last_x);
    const int first = column_within(std::min(one, other) - line.reach + 0.5F, run.first, run.end);
    const int end = column_within(std::max(one, other) + line.reach + 0.5F, run.first, run.end);
    if (first >= end) continue;
    changed = {run.view, std::min(changed.first, first), std::max(changed.end, end)};
    const float way_x = seen(line.way_x);
    const float per_square = 1 / (way_x * way_x + line.way_y * line.way_y + 1e-9F);
    const Ints ink = splat(std::bit_cast<std::int32_t>(line.colour)) | splat(~0xFFFFFF);
    for (int x = first & -lane_count; x < end; x += lane_count) {
      const Ints columns = counting_from(x);
      const real offset = real(to_floats(columns)) + (0.5F - seen(line.from_x));
      const real part = saturate((offset * way_x - line.from_y * line.way_y) * per_square);
      const real across = offset - part * way_x;
      const real down = part * line.way_y + line.from_y;
      const real square = across * across + down * down + 1e-12F;
      const real distance = square * real(hn::ApproximateReciprocalSqrt(square.v));
      const real coverage = min(line.reach - distance, 1.0F);
      Mask shows = hn::And(lie_within(columns, first, end), 0.0F < coverage);
      if (under.depths != nullptr && first < drawn.end && end > drawn.first) {
        // Both sides are multiplied by the surface's distance, which saves a division.
        const real z = load_some(under.depths + x, run.end - x);
        const real shift = part * line.way_x.y + (line.from_x.y - line.depth_bias);
        const Mask is_hidden = -z * row.pixels_in_unit < shift * (1.0F - z * row.perspective);
        shows = hn::AndNot(hn::And(is_hidden, real(no_depth) < z), shows);
      }
      const Ints alpha =
          choose(shows, rounded((coverage * static_cast<float>(line.colour.a)).v), splat(0));
      auto* const out = reinterpret_cast<std::int32_t*>(pixels + x);
      if constexpr (Opaque) {
        store(mixed(ink, alpha, load(out)), out);
      } else {
        blend_over<false>(mixed(ink, alpha, splat(0)), pixels + x);
      }
    }
  }
  for (const Strip& strip : row.strips) {
    // Whole pixels keep the text sharp.
    const int left =
        column_within(std::floor(strip.left + slope * strip.shift + 0.5F), -strip.count, run.end);
    const int first = std::max(left, run.first);
    const int end = std::min(left + strip.count, run.end);
    if (first >= end) continue;
    changed = {run.view, std::min(changed.first, first), std::max(changed.end, end)};
    for (int x = first & -lane_count; x < end; x += lane_count) {
      const Ints top = load(reinterpret_cast<const std::int32_t*>(strip.pixels + (x - left)));
      blend_over<Opaque>(choose(lie_within(counting_from(x), first, end), top, splat(0)),
                         pixels + x);
    }
  }
  return changed;
}

Run blend_overlay(const OverlayRow& row, const RowUnder& under, const Run& run, Rgba8* out) {
  return row.is_opaque ? blend_run<true>(row, under, run, out)
                       : blend_run<false>(row, under, run, out);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole {
namespace cpu {
HWY_EXPORT(blend_overlay);
}  // namespace cpu

Run blend(const OverlayRow& row, const RowUnder& under, const Run& run, Rgba8* out) {
  using namespace cpu;
  return HWY_DYNAMIC_DISPATCH(blend_overlay)(row, under, run, out);
}

}  // namespace epipole
#endif
