// The light that leaves a point of each kind of material.
#if defined(EPIPOLE_RENDER_CPU_LIGHTING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_LIGHTING_INL_H
#undef EPIPOLE_RENDER_CPU_LIGHTING_INL_H
#else
#define EPIPOLE_RENDER_CPU_LIGHTING_INL_H
#endif

#include "render/cpu/material-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

struct Arrival {
  vec3 direction;  ///< Towards the light.
  real strength;
};

HWY_INLINE Arrival arrival(const StagedLight& light, const Hits& hits) {
  const real unshadowed = light.occluded ? hits.occlusion : light.shadowed ? hits.lit : 1.0F;
  if (light.kind == LightKind::directional) return {light.towards, unshadowed};
  const vec3 offset = vec3(light.position) - hits.position;
  const vec3 direction = normalize(offset);
  return {direction,
          distance_falloff(max(dot(offset, offset), 1e-12F), light.inverse_range2) *
              spot_falloff(dot(direction, light.towards), light.spot_scale, light.spot_offset) *
              unshadowed};
}

HWY_INLINE vec3 surrounding_light(const Stage& stage, vec3 n) {
  const auto c = [&](std::size_t i) __attribute__((always_inline)) {
    return vec3(stage.irradiance[i]);
  };
  return max(c(0) + c(3) * n.z + (c(1) + c(7) * n.x + c(4) * n.y + c(6) * n.z) * n.x +
                 (c(2) + c(8) * n.y + c(5) * n.z) * n.y,
             vec3(0.0F));
}

// Steps towards what an environment adds to a reflection.

HWY_INLINE void find_blur(const Stage& stage, real roughness, Levels& blur) {
  find_levels(stage.environment->reflections, roughness * (FilteredEnvironment::levels - 1.0F),
              blur);
}

HWY_INLINE vec3 aim_reflection(const Stage& stage, vec3 view, vec3 normal, real alpha) {
  // A rough lobe leans from the mirror direction towards the normal.
  const real lean = alpha * alpha;
  const vec3 direction = normal * mix(2.0F * dot(normal, view), 1.0F, lean) + view * (lean - 1.0F);
  return transformed(stage.environment_from_window, direction);
}

HWY_INLINE void place_reflection(const Stage& stage, const Levels& blur, vec2 aim,
                                 Footprint& footprint) {
  find_footprint(stage.environment->reflections, blur, aim, hn::FirstN(df, 0), footprint);
}

HWY_INLINE vec3 reflected_light(const Stage& stage, const Footprint& footprint) {
  return sample_reflection(*stage.environment, stage.style->environment->intensity, footprint);
}

/// What lights and surroundings have given a point so far.
struct Glow {
  vec3 irradiance;
  vec3 highlights;
};

HWY_INLINE void add_light(const StagedLight& light, const Hits& hits, const vec3& normal,
                          const Reflector& reflector, Glow& glow) {
  const Arrival from = arrival(light, hits);
  glow.irradiance = glow.irradiance +
                    vec3(light.diffuse) * (saturate(dot(normal, from.direction)) * from.strength);
  if (!light.highlights) return;
  glow.highlights = glow.highlights + highlight(reflector, normal, hits.view, from.direction) *
                                          (vec3(light.specular) * from.strength);
}

struct Radiance {
  vec3 leaving;
  real through;  ///< The part of the light from behind that passes, but for the diffuse colour.
};

HWY_INLINE void add_clearcoat(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                              real clearcoat, Radiance& radiance) {
  const real roughness = surface.source->material.clearcoat_roughness;
  const Reflector coat = metallic_roughness(vec3(0.0F), 0.0F, roughness, vec3(0.04F));
  vec3 reflected(0.0F);
  if (stage.environment != nullptr) {
    Levels blur;
    Footprint footprint;
    find_blur(stage, roughness, blur);
    place_reflection(stage, blur,
                     octahedral(aim_reflection(stage, hits.view, hits.untilted_normal, coat.alpha)),
                     footprint);
    reflected = reflected_light(stage, footprint);
  }
  const LightSet& lights = stage.light_sets[surface.light_set];
  const vec3 albedo = specular_albedo(coat, hits.untilted_normal, hits.view);
  Glow glow{vec3(0.0F), (reflected + lights.ambient) * albedo * hits.occlusion};
  for (const StagedLight& light : lights.lights)
    add_light(light, hits, hits.untilted_normal, coat, glow);
  const real passing = 1.0F - albedo.x * clearcoat;
  radiance = {radiance.leaving * passing + glow.highlights * clearcoat, radiance.through * passing};
}

HWY_INLINE Reflector reflector_of(const Material& material, const Paint& paint,
                                  const Finish& finish) {
  const float contrast = (material.refractive_index - 1) / (material.refractive_index + 1);
  return metallic_roughness(paint.colour, paint.metallic, paint.roughness,
                            min(finish.specular * (contrast * contrast), vec3(1.0F)));
}

/// `mirrored` is all that the specular lobe sees of the surroundings.
HWY_INLINE Radiance light_metallic_roughness(const StagedSurface& surface, const Hits& hits,
                                             const Reflector& reflector, const Finish& finish,
                                             const Glow& glow, const vec3& mirrored) {
  const vec3 albedo = specular_albedo(reflector, hits.normal, hits.view);
  const real entering = max(1.0F - largest(albedo), 0.0F);
  const real through = entering * finish.transmission;
  vec3 diffuse = reflector.diffuse * (entering - through);
  if (surface.has_sheen) {
    diffuse = with_sheen(diffuse, finish.sheen, surface.source->material.sheen_roughness,
                         facing(hits.normal, hits.view));
  }
  return {diffuse * glow.irradiance + glow.highlights + mirrored * albedo, through};
}

HWY_INLINE vec3 light_blinn_phong(const Stage& stage, const StagedSurface& surface,
                                  const Hits& hits, vec3 colour, const Finish& finish) {
  const Material& material = surface.source->material;
  const LightSet& lights = stage.light_sets[surface.light_set];
  vec3 sum = finish.emissive +
             (colour * surrounding_light(stage, hits.normal) + material.ambient * lights.ambient) *
                 hits.occlusion;
  for (const StagedLight& light : lights.lights) {
    const Arrival from = arrival(light, hits);
    const real shine = blinn_phong(hits.normal, hits.view, from.direction, material.shininess);
    sum = sum + (colour * light.diffuse * saturate(dot(hits.normal, from.direction)) +
                 finish.specular * light.specular * shine) *
                    from.strength;
  }
  return sum;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
