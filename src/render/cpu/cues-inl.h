// The depth methods that act on a fragment.
#if defined(EPIPOLE_RENDER_CPU_CUES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_CUES_INL_H
#undef EPIPOLE_RENDER_CPU_CUES_INL_H
#else
#define EPIPOLE_RENDER_CPU_CUES_INL_H
#endif

#include "render/cpu/material-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE void apply_occlusion(const Stage& stage, const StagedSurface& surface, Hits& hits) {
  const real open = saturate(interpolate_w(hits, load_corners(hits, stage.details)));
  // A material's own map already holds some of the same occlusion.
  hits.occlusion = min(hits.occlusion, mix(1.0F, open, surface.style.occlusion));
}

/// For a surface without a normal map.
HWY_INLINE void add_bumps(const Stage& stage, const StagedSurface& surface, Hits& hits) {
  const CornerValues details = load_corners(hits, stage.details);
  const vec3 slope = bump_slope(interpolate_xyz(hits, details));
  if (surface.pass == Pass::balls) {
    hits.normal = tilted(hits.normal, slope * surface.style.bump);
    return;
  }
  // The heights' rise along two edges gives their gradient within the triangle (Mikkelsen, 2010).
  const vec3 along1 = xyz(details.at[1]) - xyz(details.at[0]);
  const vec3 along2 = xyz(details.at[2]) - xyz(details.at[0]);
  const vec3 face = normalize(cross(hits.edge1, hits.edge2));
  const vec3 gradient =
      cross(hits.edge2, face) * dot(slope, along1) + cross(face, hits.edge1) * dot(slope, along2);
  const vec3 pattern_area = cross(along1, along2);
  const real areas =
      dot(face, cross(hits.edge1, hits.edge2)) * sqrt(dot(pattern_area, pattern_area));
  hits.normal =
      normalize(hits.normal - gradient * (hits.side * surface.style.bump / sqrt(areas + 1e-36F)));
}

/// The four weights of a cubic B-spline, which leaves no steps along a shadow's edge.
HWY_INLINE std::array<real, 4> spline_weights(real t) {
  const real s = 1.0F - t;
  return {s * s * s * (1.0F / 6), (t * 0.5F - 1.0F) * t * t + 2.0F / 3,
          (s * 0.5F - 1.0F) * s * s + 2.0F / 3, t * t * t * (1.0F / 6)};
}

/// The 4 x 4 texels of the shadow map around a point, and the point's own depth there.
struct ShadowProbe {
  Indices offsets;
  vec2 part;
  real depth;
};

HWY_INLINE void aim_shadow(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                           ShadowProbe& probe) {
  const ShadowMap& map = *stage.style->shadow;
  const glm::mat3 turn = stage.shadow_from_window;
  const auto side = static_cast<float>(map.depths.width());
  const auto perspective = static_cast<float>(map.window.perspective);
  const float scaling = glm::length(turn[0]);
  vec3 place = transformed(turn, hits.position) + glm::vec3(stage.shadow_from_window[3]);
  // Stepping off the surface by more than the filter's reach keeps it from shadowing itself.
  const real texel = (1.0F - place.z * perspective) * (2 / side);
  place = place + transformed(turn, hits.untilted_normal) * (texel * (2.5F / scaling));
  const real scale = side / 2 / max(1.0F - place.z * perspective, 1e-6F);
  // The map's margin is empty, so what lies outside it is lit.
  const Cell column(place.x * scale + (side / 2 - 2), side - 4);
  const Cell row(side / 2 - 2 - place.y * scale, side - 4);
  probe.offsets.set(hn::ShiftLeft<2>(row.index * splat(map.depths.width()) + column.index));
  probe.part = {column.part, row.part};
  probe.depth = place.z + texel * 1.5F;
  // Balls that overlap stand for one surface, and would mottle each other.
  if (surface.pass == Pass::balls) probe.depth = probe.depth + hits.radius * (2 * scaling);
}

HWY_INLINE void apply_shadow(const Stage& stage, const ShadowProbe& probe, Hits& hits) {
  const auto across = spline_weights(probe.part.x);
  const auto down = spline_weights(probe.part.y);
  real hidden = 0.0F;
  for (int k = 0; k < 4; ++k) {
    const Fields nearest = load_records(stage.style->shadow->depths.row(k), probe.offsets);
    hidden = hidden + down[k] * (pick(probe.depth < nearest.x, across[0], 0.0F) +
                                 pick(probe.depth < nearest.y, across[1], 0.0F) +
                                 pick(probe.depth < nearest.z, across[2], 0.0F) +
                                 pick(probe.depth < nearest.w, across[3], 0.0F));
  }
  hidden = hidden * stage.style->shadow_strength;
  hits.lit = 1.0F - hidden;
  // Much of the surrounding light comes from near the key light too.
  if (stage.style->lights_stand_for_environment) return;
  hits.occlusion =
      hits.occlusion *
      (1.0F - 0.5F * hidden * saturate(dot(hits.untilted_normal, stage.key_direction)));
}

/// Gooch shading, fog and proximity luminance, on a colour that is ready for the display.
HWY_NOINLINE inline vec3 apply_colour_cues(const Stage& stage, const DrawStyle& style,
                                           const Hits& hits, vec3 base_colour, vec3 colour) {
  if (style.gooch > 0) {
    const vec3 tone =
        gooch(min(base_colour, vec3(1.0F)), hits.normal, hits.view, stage.key_direction);
    colour = mix(colour, tone * (hits.occlusion * (0.5F + 0.5F * hits.lit)), style.gooch);
  }
  const DepthRange range = stage.style->range;
  const real farness = max(
      (static_cast<float>(range.near) - hits.position.z) * static_cast<float>(range.per_depth()),
      0.0F);
  const glm::vec4 background = stage.style->background;
  const vec3 distant = background.a > 0 ? glm::vec3(background) : glm::vec3(0.133F);
  if (style.proximity > 0) colour = proximity_luminance(colour, distant, farness, style.proximity);
  if (style.fog > 0) colour = mix(colour, distant, (1.0F - linear_fog(farness)) * style.fog);
  if (style.exponential_fog > 0) {
    colour = mix(colour, distant, (1.0F - exponential_fog(farness)) * style.exponential_fog);
  }
  return colour;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
