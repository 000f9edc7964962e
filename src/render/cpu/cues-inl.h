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

/// Gooch shading, fog and proximity luminance, on a colour that is ready for the display.
HWY_INLINE vec3 apply_colour_cues(const Stage& stage, const DrawStyle& style, const Hits& hits,
                                  vec3 base_colour, vec3 colour) {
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
