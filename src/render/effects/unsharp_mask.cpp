// This kernel darkens or lightens the pixels that lie farther than their surroundings, with lanes
// along the row. It reads one value before each input row and up to a vector past its end, but
// never writes past the end of the output. It needs no alignment.

#include "render/effects/unsharp_mask.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/unsharp_mask.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

constexpr float min_depth_excess = 1e-3F;

HWY_INLINE Ints load_pixels(const Rgba8* from) {
  return load(reinterpret_cast<const std::int32_t*>(from));
}

HWY_INLINE Channels changed(const Channels& colour, real depth_excess, UnsharpChange change) {
  if (change.kind == UnsharpChange::Kind::darken) {
    // Eq. 3.23 subtracts, which would turn dark colours black; scaling keeps their hue.
    return {colour.rgb * (1.0F - change.strength * min(4.0F * depth_excess, 0.6F)), colour.alpha};
  }
  const real ramp = saturate((depth_excess - 0.008F) * (1 / (0.2F - 0.008F)));
  const real light = change.strength * 0.8F * ramp * ramp * (3.0F - 2.0F * ramp);
  const real coverage = light + colour.alpha * (1.0F / 255) * (1.0F - light);
  return {mix(colour.rgb, vec3(255.0F), light / max(coverage, 1e-30F)), 255.0F * coverage};
}

// Holds the farther one of a pixel's four neighbours, and the one opposite it. Along an outline
// both may have the farther colour, so their contrast counts as much as the depth excess.
struct Step {
  real depth_excess;
  Ints far;
  Ints near;
};

HWY_INLINE Step find_step(const std::array<UnsharpRow, 3>& rows, int x) {
  Step step{0.0F, splat(0), splat(0)};
  real best = 0.0F;
  for (const auto [dx, dy] : {std::array{1, 0}, {0, 1}}) {
    const std::array pixels{load_pixels(rows[1 + dy].colours + x + dx),
                            load_pixels(rows[1 - dy].colours + x - dx)};
    const std::array<real, 2> depth_excesses{load(rows[1 + dy].depth_excesses + x + dx),
                                             load(rows[1 - dy].depth_excesses + x - dx)};
    const Channels one = channels_of(pixels[0]);
    const Channels other = channels_of(pixels[1]);
    const real contrast = dot(one.rgb - other.rgb, one.rgb - other.rgb) +
                          (one.alpha - other.alpha) * (one.alpha - other.alpha);
    for (int side = 0; side < 2; ++side) {
      const real score = (depth_excesses[side] - min_depth_excess) * contrast;
      const Mask better = best < score;
      best = max(best, score);
      step = {pick(better, depth_excesses[side], step.depth_excess),
              choose(better, pixels[side], step.far), choose(better, pixels[1 - side], step.near)};
    }
  }
  return step;
}

void apply_unsharp_mask(const std::array<UnsharpRow, 3>& rows, bool is_inner, UnsharpChange change,
                        std::span<Rgba8> out) {
  const auto width = static_cast<int>(out.size());
  for (int x = 0; x < width; x += lane_count) {
    const real depth_excess = load(rows[1].depth_excesses + x);
    if (!any(min_depth_excess < abs(depth_excess))) continue;
    // A smoothed edge has the nearer depth but some of the farther colour, which must change too.
    const Mask raised = depth_excess < -min_depth_excess;
    const Step step = any(raised) ? find_step(rows, x) : Step{0.0F, splat(0), splat(0)};
    const Mask inside = hn::And(less(splat(0), counting_from(x)),
                                less(counting_from(x + 1), splat(is_inner ? width : 0)));
    const Mask on_edge = hn::And(inside, hn::And(raised, min_depth_excess < step.depth_excess));
    const Mask set_back = min_depth_excess < depth_excess;
    if (!any(hn::Or(set_back, on_edge))) continue;

    const Ints pixels = load_pixels(rows[1].colours + x);
    const Channels own = channels_of(pixels);
    const Channels far = channels_of(choose(on_edge, step.far, pixels));
    real share = pick(set_back, 1.0F, 0.0F);
    if (any(on_edge)) {
      const Channels near = channels_of(step.near);
      const Channels way{far.rgb - near.rgb, far.alpha - near.alpha};
      const real along = dot(own.rgb - near.rgb, way.rgb) + (own.alpha - near.alpha) * way.alpha;
      share = pick(on_edge,
                   saturate(along / (dot(way.rgb, way.rgb) + way.alpha * way.alpha + 1.0F)), share);
    }
    const Channels after = changed(far, pick(on_edge, step.depth_excess, depth_excess), change);
    const Channels result{own.rgb + (after.rgb - far.rgb) * share,
                          own.alpha + (after.alpha - far.alpha) * share};
    store_some(pixels_of(result), &out[x], width - x);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(apply_unsharp_mask);

void apply_unsharp_mask(const std::array<UnsharpRow, 3>& rows, bool is_inner, UnsharpChange change,
                        std::span<Rgba8> out) {
  HWY_DYNAMIC_DISPATCH(apply_unsharp_mask)(rows, is_inner, change, out);
}

}  // namespace epipole::cpu
#endif
