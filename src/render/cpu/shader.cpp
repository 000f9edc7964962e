#include "render/cpu/fragments.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shader.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/cues-inl.h"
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

HWY_NOINLINE Radiance light(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                            const MaterialPoint& point) {
  const Shading shading = surface.source->material.shading;
  if (surface.style.backdrop)
    return {point.colour * (point.occlusion * (0.6F + 0.4F * point.lit)), vec3(0.0F)};
  if (shading == Shading::unlit) return {point.colour, vec3(0.0F)};
  return shading == Shading::blinn_phong ? light_blinn_phong(stage, surface, hits, point)
                                         : light_metallic_roughness(stage, surface, hits, point);
}

HWY_NOINLINE void develop(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                          const MaterialPoint& point, const Radiance& radiance, std::size_t at,
                          Shades& shades) {
  const Material& material = surface.source->material;
  const Style& style = *stage.style;
  vec3 colour = radiance.leaving;
  if (material.shading != Shading::unlit) {
    colour = min(colour * style.exposure, vec3(1e6F));
    const real toe = material.shading == Shading::blinn_phong ? 0.0F : 1.0F - point.transmission;
    if (style.tone_mapping) colour = tone_map(colour, toe);
  }
  colour = saturate_rgb(colour);
  if (surface.style.changes_colour()) {
    // Clear glass has no colour of its own to change, and what lies behind it has been changed.
    colour = mix(saturate_rgb(apply_colour_cues(stage, surface.style, hits, point, colour)), colour,
                 point.transmission);
  }
  if (surface.pass == Pass::see_through) {
    const real alpha = coverage(material, point.alpha);
    const vec3 through = min(saturate_rgb(radiance.through), vec3(1.0F) - colour);
    store_rgb(mix(vec3(1.0F), through, alpha), shades.through, at);
    store(alpha.v, &shades.alpha[at]);
    colour = colour * alpha;
  }
  store_rgb(colour, shades.colour, at);
}

void shade(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  const Stage& stage = *context.stage;
  const StagedSurface& surface = *fragments.surface;
  pad(fragments);
  // Shading is one long chain of dependent operations. Taking each step for several vectors lets
  // the processor overlap their chains.
  constexpr std::size_t group = 8;
  std::array<Hits, group> hits;
  std::array<MaterialPoint, group> points;
  std::array<Radiance, group> radiances;
  for (std::size_t first = 0; first < fragments.count; first += group * lanes) {
    const std::size_t count = std::min(group, (fragments.count - first + lanes - 1) / lanes);
    const auto each = [count](const auto& step) {
      for (std::size_t i = 0; i < count; ++i) step(i);
    };
    if (surface.pass == Pass::balls) {
      each([&](std::size_t i) { find_ball_hits(context, fragments, first + i * lanes, hits[i]); });
    } else {
      each([&](std::size_t i) { find_corners(context, fragments, first + i * lanes, hits[i]); });
      each([&](std::size_t i) { find_hits(context, fragments, first + i * lanes, hits[i]); });
    }
    each([&](std::size_t i) { read_material(stage, surface, hits[i], points[i]); });
    if (surface.has_details)
      each([&](std::size_t i) { apply_details(stage, surface, hits[i], points[i]); });
    if (stage.style->shadow != nullptr)
      each([&](std::size_t i) { apply_shadow(stage, surface, hits[i], points[i]); });
    if (surface.source->material.shading == Shading::metallic_roughness) {
      each([&](std::size_t i) {
        aim_reflection(stage, hits[i].view, points[i].normal, points[i].roughness,
                       points[i].reflection);
      });
    }
    each([&](std::size_t i) { radiances[i] = light(stage, surface, hits[i], points[i]); });
    each([&](std::size_t i) {
      develop(stage, surface, hits[i], points[i], radiances[i], first + i * lanes, shades);
    });
  }
}

void find_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  const StagedSurface& surface = *fragments.surface;
  pad(fragments);
  for (std::size_t at = 0; at < fragments.count; at += lanes) {
    Hits hits;
    find_corners(context, fragments, at, hits);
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
