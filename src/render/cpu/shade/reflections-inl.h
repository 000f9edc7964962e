// This kernel reads an environment's reflections from its blurred octahedral maps. The work is
// split into steps, so that each can be taken for a whole group. Indices are clamped, so even a
// lane of NaN reads within the texels.
#if defined(EPIPOLE_REFLECTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_REFLECTIONS_INL_H
#undef EPIPOLE_REFLECTIONS_INL_H
#else
#define EPIPOLE_REFLECTIONS_INL_H
#endif

#include "render/cpu/raster/sample_line.h"
#include "render/cpu/shade/sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds the one or two levels of an environment that suit a roughness.
struct Blur {
  struct Level {
    real size;
    /// This is the index of the first texel of the level's border, plus the rounding bias.
    real corner;
    /// This is the level's weight, multiplied by the environment's brightness.
    real share;
  };

  std::array<Level, 2> at;
  std::size_t count;
};

/// Looks up reflections, by find_blur(), aim(), place() and read() in that order. Call those only
/// if the stage has an environment.
class EnvironmentSampler {
 public:
  HWY_INLINE explicit EnvironmentSampler(const Stage& stage) {
    if (stage.environment == nullptr) return;
    for (int k = 0; k < 3; ++k) turn_[k] = stage.environment_from_focal[k];
    const std::vector<WideTexel>& texels = stage.environment->wide_reflections;
    const int stride = stage.environment->reflections.stride;
    const int side = stage.environment->reflections.size.x;
    brightness_ = stage.environment->scale * stage.style->environment->intensity;
    side_ = static_cast<float>(side);
    stride_ = static_cast<float>(stride);
    lower_right_ = static_cast<float>(side + (side + 2) * stride) + rounding_bias;
    last_ = splat(static_cast<int>(texels.size()) - stride - 2);
    upper_ = texels.data();
    lower_ = upper_ + stride;
  }

  HWY_INLINE void find_blur(real roughness, Blur& blur) const {
    constexpr float last = FilteredEnvironment::levels - 1;
    const real detail = up_to(roughness * last, last);
    const real finer = floor(detail);
    const real part = detail - finer;
    // The side is a power of two, so lowering its exponent gives each level's side.
    const real size = from_bits(bits_of(side_.v) - hn::ShiftLeft<23>(rounded(finer.v)));
    // This follows the layout of Atlas::index().
    const real next_corner = lower_right_ - size + 3.0F * finer;
    blur.at[0] = {size, pick(0.0F < finer, next_corner - size - 3.0F, rounding_bias),
                  brightness_ - brightness_ * part};
    blur.at[1] = {size * 0.5F, next_corner, brightness_ * part};
    blur.count = any(0.0F < part) ? 2 : 1;
  }

  /// Returns the direction to look up. `cosine` is the cosine between the view and the normal.
  [[nodiscard]] HWY_INLINE vec3 aim(vec3 view, vec3 normal, real cosine, real alpha) const {
    // A rough lobe leans from the mirror direction towards the normal.
    const real lean = alpha * alpha;
    const real rest = 1.0F - lean;
    const vec3 direction = normal * ((cosine + cosine) * rest + lean) - view * rest;
    return turn_[0] * direction.x + turn_[1] * direction.y + turn_[2] * direction.z;
  }

  HWY_INLINE void place(const Blur& blur, vec3 direction, Footprint& footprint) const {
    const vec2 aim = octahedral(direction);
    const std::size_t count = blur.count;
    footprint.count = count;
    place(blur.at[0], aim, footprint.quads[0]);
    if (count == 2) place(blur.at[1], aim, footprint.quads[1]);
  }

  /// Returns `light` plus what the footprint shows.
  [[nodiscard]] HWY_INLINE vec3 read(const Footprint& footprint, vec3 light) const {
    light = read(footprint.quads[0], light);
    return footprint.count == 2 ? read(footprint.quads[1], light) : light;
  }

 private:
  HWY_INLINE void place(const Blur::Level& level, vec2 aim, Quad& quad) const {
    const vec2 at = aim * level.size + vec2(0.5F, 0.5F);
    const vec2 cell(floor(at.x), floor(at.y));
    const real biased = cell.y * stride_ + (cell.x + level.corner);
    const auto index = hn::BitCast(du, bits_of(biased.v) - bits_of(splat(rounding_bias)));
    quad.weights = bilinear_weights(at - cell, level.share);
    // Only NaN and the level after the last, which has no share, can be out of range.
    quad.indices.set(hn::BitCast(di, hn::Min(index, hn::BitCast(du, last_))));
  }

  [[nodiscard]] HWY_INLINE vec3 read(const Quad& quad, vec3 light) const {
    const Fields top = load_records([&](std::size_t i) { return upper_ + quad.indices.values[i]; });
    const Fields low = load_records([&](std::size_t i) { return lower_ + quad.indices.values[i]; });
    return light + unpack(top.x, top.y) * quad.weights[0] + unpack(top.z, top.w) * quad.weights[1] +
           unpack(low.x, low.y) * quad.weights[2] + unpack(low.z, low.w) * quad.weights[3];
  }

  static HWY_INLINE vec3 unpack(Floats red_blue, Floats green) {
    return {red_blue, green, from_bits(hn::ShiftLeft<16>(bits_of(red_blue)))};
  }

  std::array<vec3, 3> turn_;
  real brightness_;
  real side_;
  real stride_;
  /// The levels after the first would end at this index if they had no borders. It includes the
  /// rounding bias.
  real lower_right_;
  /// This is the last index that has a texel below it and to its right.
  Ints last_;
  const WideTexel* upper_ = nullptr;
  const WideTexel* lower_ = nullptr;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
