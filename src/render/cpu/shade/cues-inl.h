// These kernels apply the depth methods that act on a single fragment. They need hits whose
// positions have been found, and no lane affects another.
#if defined(EPIPOLE_CUES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_CUES_INL_H
#undef EPIPOLE_CUES_INL_H
#else
#define EPIPOLE_CUES_INL_H
#endif

#include "render/cpu/shade/group-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE void apply_occlusion(const Stage& stage, const StagedSurface& surface, Hits& hits) {
  const CornerValues skies = load_corners(hits, stage.skies);
  const auto at = [&](int k) { return pick(hits.side < 0.0F, skies.at[k].y, skies.at[k].x); };
  const real open = saturate(interpolate(hits.weights, at(0), at(1), at(2)));
  // A material's own map already holds some of the same occlusion.
  hits.occlusion = min(hits.occlusion, mix(1.0F, open, surface.style.occlusion));
}

/// Tilts the normals by invented bumps. It is for surfaces without a normal map.
HWY_INLINE void add_bumps(const Stage& stage, const StagedSurface& surface, Hits& hits) {
  const CornerValues places = load_corners(hits, stage.bump_places);
  const vec3 slope = bump_slope(interpolate_xyz(hits, places));
  if (surface.pass == Pass::balls) {
    hits.normal = tilted(hits.normal, slope * surface.style.bump);
    return;
  }
  // The heights' rise along two edges gives their gradient within the triangle (Mikkelsen, 2010).
  const vec3 along1 = xyz(places.at[1]) - xyz(places.at[0]);
  const vec3 along2 = xyz(places.at[2]) - xyz(places.at[0]);
  const vec3 face = normalize(cross(hits.edge1, hits.edge2));
  const vec3 gradient =
      cross(hits.edge2, face) * dot(slope, along1) + cross(face, hits.edge1) * dot(slope, along2);
  const vec3 pattern_area = cross(along1, along2);
  const real areas =
      dot(face, cross(hits.edge1, hits.edge2)) * sqrt(dot(pattern_area, pattern_area));
  hits.normal =
      normalize(hits.normal - gradient * (hits.side * surface.style.bump / sqrt(areas + 1e-36F)));
}

// Applies Gooch shading to a group's colours, which must already be exposed and tone mapped.

HWY_INLINE void apply_gooch(const Stage& stage, float strength, const Group& group,
                            Group::Array<vec3>& colours) {
  const std::size_t count = group.count;
  const vec3 light = stage.key_direction;
  Group::Varying<vec3> bases(group.inputs.varies);
  for (std::size_t i = 0; i < (bases.varies ? count : 1); ++i)
    bases.values[i] = encode_rgb(min(group.inputs.values[i].colour, vec3(1.0F)));
  const auto base = bases.view();
  Group::Array<vec3> tones;
  for (std::size_t i = 0; i < count; ++i)
    tones[i] = gooch(base[i], group.hits[i].normal, group.hits[i].view, light);
  for (std::size_t i = 0; i < count; ++i) {
    const Hits& hits = group.hits[i];
    colours[i] =
        mix(colours[i], decode_rgb(tones[i]) * gooch_light(hits.occlusion, hits.lit), strength);
  }
}

/// Applies fog and proximity luminance to colours that are already exposed and tone mapped.
HWY_INLINE void apply_atmosphere(const Stage& stage, const DrawStyle& style, const Group& group,
                                 Group::Array<vec3>& colours) {
  const DepthRange range = stage.style->range;
  const auto near = static_cast<float>(range.near);
  const auto per_depth = static_cast<float>(range.per_depth());
  const vec3 distant = stage.style->distant_colour();
  for (std::size_t i = 0; i < group.count; ++i) {
    const real farness = max((near - group.hits[i].position.z) * per_depth, 0.0F);
    vec3& colour = colours[i];
    if (style.proximity > 0)
      colour = proximity_luminance(colour, distant, farness, style.proximity);
    if (style.fog > 0) colour = fogged(colour, distant, linear_fog(farness), style.fog);
    if (style.exponential_fog > 0)
      colour = fogged(colour, distant, exponential_fog(farness), style.exponential_fog);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
