// This kernel finds how much of a light reaches the hits, by a spline filter over 4 x 4 texels of
// its shadow map. Coordinates are clamped, so every lane reads within the map.
#if defined(EPIPOLE_SHADOWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SHADOWS_INL_H
#undef EPIPOLE_SHADOWS_INL_H
#else
#define EPIPOLE_SHADOWS_INL_H
#endif

#include "render/cpu/shade/hits-inl.h"
#include "render/cpu/shade/sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE std::array<real, 4> spline_weights(real t) {
  const real s = 1.0F - t;
  return {spline_outer(s), spline_inner(t), spline_inner(s), spline_outer(t)};
}

/// Names the 4 x 4 texels of the shadow map around a point, and holds the point's own depth there.
struct ShadowProbe {
  Indices offsets;
  vec2 part;
  real depth;
};

/// Points to four rows of a shadow map, one below the other.
using ShadowRows = std::array<const float*, 4>;

/// Returns the part of the filter in which something is nearer to the light than the probe.
HWY_INLINE real hidden_part(const ShadowRows& rows, const ShadowProbe& probe) {
  const auto across = spline_weights(probe.part.x);
  const auto down = spline_weights(probe.part.y);
  real hidden = 0.0F;
  for (int k = 0; k < 4; ++k) {
    const Fields nearest = load_records(rows[k], probe.offsets);
    hidden = hidden + down[k] * (pick(probe.depth < nearest.x, across[0], 0.0F) +
                                 pick(probe.depth < nearest.y, across[1], 0.0F) +
                                 pick(probe.depth < nearest.z, across[2], 0.0F) +
                                 pick(probe.depth < nearest.w, across[3], 0.0F));
  }
  return hidden;
}

/// Returns the part of a lamp's light that reaches the hits. The lamp must have a cube map.
HWY_NOINLINE real lit_by_lamp(const Stage& stage, const StagedLight& lamp, const Hits& hits,
                              bool is_ball) {
  const Raster<float>& depths = stage.style->lamp_shadows->depths->on_cpu();
  const int side = depths.width() / 6;
  const float half_side = static_cast<float>(side) / 2;
  const vec3 offset = transformed(stage.world_from_focal, hits.position - vec3(lamp.position));
  const real texel =
      largest(vec3(abs(offset.x), abs(offset.y), abs(offset.z))) * (cube_face_reach / half_side);
  const vec3 lifted = offset + transformed(stage.world_from_focal, hits.untilted_normal) *
                                   (texel * shadow_normal_offset);
  const real face = cube_face(lifted);
  const vec3 place = in_cube_face(lifted, face);
  const real scale = (half_side / cube_face_reach) / max(place.z, 1e-20F);
  const real middle = half_side - 2.0F;
  const Cell column(middle + place.x * scale, middle + middle);
  const Cell row(middle - place.y * scale, middle + middle);
  const real bias = texel * shadow_depth_bias + (is_ball ? hits.radius * shadow_ball_bias : 0.0F);

  ShadowProbe probe;
  probe.depth = (bias - place.z) * stage.metres_in_unit;
  probe.part = {column.part, row.part};
  probe.offsets.set(hn::ShiftLeft<2>(row.index * splat(depths.width()) + column.index +
                                     rounded(face.v) * splat(side)));
  ShadowRows rows;
  for (int k = 0; k < 4; ++k) rows[k] = depths.row(lamp.cube_map * side + k);
  return 1.0F - hidden_part(rows, probe) * stage.style->shadow_strength;
}

/// Looks up the key light's shadows, by aim() and then apply(). Call those only if the stage has a
/// shadow map.
class ShadowReader {
 public:
  HWY_INLINE explicit ShadowReader(const Stage& stage) {
    if (stage.style->shadow == nullptr) return;
    const ShadowMap& map = *stage.style->shadow;
    const Raster<float>& depths = map.depths->on_cpu();
    const auto side = static_cast<float>(depths.width());
    const float scaling = glm::length(glm::vec3(stage.shadow_from_focal[0]));
    for (int k = 0; k < 4; ++k) {
      columns_[k] = glm::vec3(stage.shadow_from_focal[k]);
      rows_[k] = depths.row(k);
    }
    key_direction_ = stage.key_direction;
    half_side_ = side / 2;
    texel_ = 2 / side;
    step_ = shadow_normal_offset / scaling;
    ball_margin_ = shadow_ball_bias * scaling;
    perspective_ = static_cast<float>(map.focal_plane.perspective);
    strength_ = stage.style->shadow_strength;
    dimming_ = stage.style->lights_stand_for_environment ? 0.0F : shadow_ambient_loss;
    width_ = splat(depths.width());
  }

  HWY_INLINE void aim(const Hits& hits, bool is_ball, ShadowProbe& probe) const {
    const auto& [x, y, z, origin] = columns_;
    const real texel =
        (1.0F - (origin.z + dot(vec3(x.z, y.z, z.z), hits.position)) * perspective_) * texel_;
    const vec3 lifted = hits.position + hits.untilted_normal * (texel * step_);
    const vec3 place = origin + x * lifted.x + y * lifted.y + z * lifted.z;
    const real scale = half_side_ / max(1.0F - place.z * perspective_, 1e-6F);
    // The map's margin is empty, so what lies outside it is lit.
    const real middle = half_side_ - 2.0F;
    const Cell column(middle + place.x * scale, middle + middle);
    const Cell row(middle - place.y * scale, middle + middle);
    const real depth = place.z + texel * shadow_depth_bias;
    probe.depth = is_ball ? depth + hits.radius * ball_margin_ : depth;
    probe.part = {column.part, row.part};
    probe.offsets.set(hn::ShiftLeft<2>(row.index * width_ + column.index));
  }

  HWY_INLINE void apply(const ShadowProbe& probe, Hits& hits) const {
    // Most points are fully lit, and this test finds that out with a third of the filter's work.
    const Fields highest = largest_of_records(rows_, probe.offsets);
    if (!any(probe.depth < max(max(highest.x, highest.y), max(highest.z, highest.w)))) return;
    const real hidden = hidden_part(rows_, probe) * strength_;
    hits.lit = 1.0F - hidden;
    hits.occlusion =
        hits.occlusion *
        (1.0F - dimming_ * hidden * saturate(dot(hits.untilted_normal, key_direction_)));
  }

 private:
  /// These are the columns of the matrix from the stage to the coordinates of the map's focal
  /// plane.
  std::array<vec3, 4> columns_;
  vec3 key_direction_;
  real half_side_;
  real texel_;
  /// A point is lifted along its normal by this many texels, scaled from the map's units to the
  /// stage's.
  real step_;
  real ball_margin_;
  real perspective_;
  real strength_;
  real dimming_;
  Ints width_;
  ShadowRows rows_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
