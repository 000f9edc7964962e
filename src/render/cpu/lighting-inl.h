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

HWY_INLINE Arrival arrival(const StagedLight& light, vec3 position, const MaterialPoint& point) {
  const real unshadowed = light.occluded ? point.occlusion : light.shadowed ? point.lit : 1.0F;
  if (light.kind == LightKind::directional) return {light.towards, unshadowed};
  const vec3 offset = vec3(light.position) - position;
  const vec3 direction = normalize(offset);
  return {direction,
          distance_falloff(max(dot(offset, offset), 1e-12F), light.inverse_range2) *
              spot_falloff(dot(direction, light.towards), light.spot_scale, light.spot_offset) *
              unshadowed};
}

HWY_INLINE vec3 surrounding_light(const Stage& stage, vec3 normal) {
  if (stage.environment == nullptr || stage.style->lights_stand_for_environment) return vec3(0.0F);
  return sample_irradiance(*stage.environment, transformed(stage.environment_from_window, normal)) *
         stage.style->environment->intensity;
}

HWY_NOINLINE inline void aim_reflection(const Stage& stage, vec3 view, vec3 normal, real roughness,
                                        Footprint& footprint) {
  if (stage.environment == nullptr) return;
  // A rough lobe leans from the mirror direction towards the normal.
  const real alpha = roughness * roughness;
  const vec3 direction = mix(mirrored(view, normal), normal, alpha * alpha);
  find_footprint(stage.environment->reflections,
                 octahedral(transformed(stage.environment_from_window, direction)),
                 roughness * (FilteredEnvironment::levels - 1.0F), hn::FirstN(df, 0), footprint);
}

HWY_INLINE vec3 reflected_light(const Stage& stage, const Footprint& footprint) {
  if (stage.environment == nullptr) return vec3(0.0F);
  return sample_reflection(*stage.environment, footprint) * stage.style->environment->intensity;
}

/// What a reflector sends to the eye, apart from its diffuse colour.
struct Gathered {
  vec3 specular;
  vec3 specular_albedo;
  vec3 direct;  ///< The lights' irradiance.
};

HWY_INLINE Gathered gather(const Stage& stage, const LightSet& lights, const Hits& hits,
                           const Reflector& reflector, const Footprint& reflection,
                           const MaterialPoint& point) {
  const vec3 albedo = specular_albedo(reflector, hits.view);
  const vec3 around = reflected_light(stage, reflection) + lights.ambient;
  Gathered sum{around * albedo * point.occlusion, albedo, vec3(0.0F)};
  for (const StagedLight& light : lights.lights) {
    const Arrival from = arrival(light, hits.position, point);
    sum.direct = sum.direct + vec3(light.diffuse) *
                                  (saturate(dot(reflector.normal, from.direction)) * from.strength);
    if (light.specular == glm::vec3(0)) continue;
    sum.specular = sum.specular +
                   highlight(reflector, hits.view, from.direction) * light.specular * from.strength;
  }
  return sum;
}

struct Radiance {
  vec3 leaving;
  vec3 through;  ///< The part of the light from behind that passes.
};

// Out of line, to keep the common case small.
HWY_NOINLINE inline void add_clearcoat(const Stage& stage, const StagedSurface& surface,
                                       const Hits& hits, const MaterialPoint& point,
                                       Radiance& radiance) {
  const Reflector coat =
      metallic_roughness(vec3(0.0F), 0.0F, surface.source->material.clearcoat_roughness,
                         vec3(0.04F), hits.normal * hits.side);
  Footprint reflection;
  aim_reflection(stage, hits.view, coat.normal, coat.roughness, reflection);
  const Gathered on_coat =
      gather(stage, stage.light_sets[surface.light_set], hits, coat, reflection, point);
  const real passing = 1.0F - on_coat.specular_albedo.x * point.clearcoat;
  radiance = {radiance.leaving * passing + on_coat.specular * point.clearcoat,
              radiance.through * passing};
}

HWY_INLINE Radiance light_metallic_roughness(const Stage& stage, const StagedSurface& surface,
                                             const Hits& hits, const MaterialPoint& point) {
  const Material& material = surface.source->material;
  const LightSet& lights = stage.light_sets[surface.light_set];
  const float contrast = (material.refractive_index - 1) / (material.refractive_index + 1);
  const Reflector reflector =
      metallic_roughness(point.colour, point.metallic, point.roughness,
                         min(point.specular * (contrast * contrast), vec3(1.0F)), point.normal);
  const Gathered light = gather(stage, lights, hits, reflector, point.reflection, point);

  const vec3 entering = reflector.diffuse * (1.0F - saturate(largest(light.specular_albedo)));
  const vec3 through = entering * point.transmission;
  vec3 diffuse = entering - through;
  if (material.sheen != glm::vec3(0)) {
    diffuse =
        with_sheen(diffuse, point.sheen, material.sheen_roughness, facing(point.normal, hits.view));
  }
  const vec3 around = (surrounding_light(stage, point.normal) + lights.ambient) * point.occlusion;
  Radiance radiance{diffuse * (around + light.direct) + light.specular + point.emissive, through};
  if (material.clearcoat > 0) add_clearcoat(stage, surface, hits, point, radiance);
  return radiance;
}

HWY_INLINE Radiance light_blinn_phong(const Stage& stage, const StagedSurface& surface,
                                      const Hits& hits, const MaterialPoint& point) {
  const Material& material = surface.source->material;
  const LightSet& lights = stage.light_sets[surface.light_set];
  vec3 sum = point.emissive + (point.colour * surrounding_light(stage, point.normal) +
                               material.ambient * lights.ambient) *
                                  point.occlusion;
  for (const StagedLight& light : lights.lights) {
    const Arrival from = arrival(light, hits.position, point);
    const real shine = blinn_phong(point.normal, hits.view, from.direction, material.shininess);
    sum = sum + (point.colour * light.diffuse * saturate(dot(point.normal, from.direction)) +
                 point.specular * light.specular * shine) *
                    from.strength;
  }
  return {sum, vec3(0.0F)};
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
