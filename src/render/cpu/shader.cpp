#include "render/cpu/fragments.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shader.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/lighting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE void store_rgb(vec3 colour, std::array<Fragments::Field<float>, 3>& planes,
                          std::size_t at) {
  store(colour.x.v, &planes[0][at]);
  store(colour.y.v, &planes[1][at]);
  store(colour.z.v, &planes[2][at]);
}

HWY_INLINE vec3 saturate_rgb(vec3 colour) { return min(max(colour, vec3(0.0F)), vec3(1.0F)); }

HWY_INLINE real coverage(const Material& material, real alpha) {
  if (material.alpha_mode == AlphaMode::opaque) return 1.0F;
  if (material.alpha_mode == AlphaMode::blend) return saturate(alpha);
  // The margin keeps a cutoff of 1 from losing opaque texels to rounding.
  return pick(alpha < material.alpha_cutoff - 1e-5F, 0.0F, 1.0F);
}

// The spare lanes of the last vector must name a real triangle.
HWY_INLINE void pad(Fragments& fragments) {
  store(splat(fragments.ids[0]), &fragments.ids[fragments.count]);
}

void shade(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  const Stage& stage = *context.stage;
  const Style& style = *stage.style;
  const StagedSurface& surface = *fragments.surface;
  const Material& material = surface.source->material;
  pad(fragments);
  for (std::size_t at = 0; at < fragments.count; at += lanes) {
    Hits hits;
    find_hits(context, fragments, at, hits);
    MaterialPoint point;
    read_material(stage, surface, hits, point);

    Radiance radiance{point.colour, vec3(0.0F)};
    if (material.shading != Shading::unlit) {
      radiance = material.shading == Shading::blinn_phong
                     ? light_blinn_phong(stage, surface, hits, point)
                     : light_metallic_roughness(stage, surface, hits, point);
      radiance.leaving = min(radiance.leaving * style.exposure, vec3(1e6F));
      if (style.tone_mapping) radiance.leaving = tone_map(radiance.leaving, 1.0F - point.transmission);
    }
    vec3 colour = saturate_rgb(radiance.leaving);
    if (surface.pass == Pass::see_through) {
      const real alpha = coverage(material, point.alpha);
      const vec3 through = min(saturate_rgb(radiance.through), vec3(1.0F) - colour);
      store_rgb(mix(vec3(1.0F), through, alpha), shades.through, at);
      store(alpha.v, &shades.alpha[at]);
      colour = colour * alpha;
    }
    store_rgb(colour, shades.colour, at);
  }
}

void find_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  const StagedSurface& surface = *fragments.surface;
  pad(fragments);
  for (std::size_t at = 0; at < fragments.count; at += lanes) {
    Hits hits;
    find_hits(context, fragments, at, hits);
    MapReader maps(*context.stage, surface, hits);
    const real alpha = read_colour(*context.stage, surface, hits, maps).alpha;
    store(coverage(surface.source->material, alpha).v, &shades.alpha[at]);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(shade);
HWY_EXPORT(find_alpha);

void shade(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  HWY_DYNAMIC_DISPATCH(shade)(context, fragments, shades);
}

void find_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  HWY_DYNAMIC_DISPATCH(find_alpha)(context, fragments, shades);
}

}  // namespace epipole::cpu
#endif
