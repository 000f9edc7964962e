// These kernels find the light that leaves a point, for each kind of material. They apply the
// formulas of formulas.h with one fragment in each lane, and no lane affects another.
#if defined(EPIPOLE_LIGHTING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_LIGHTING_INL_H
#undef EPIPOLE_LIGHTING_INL_H
#else
#define EPIPOLE_LIGHTING_INL_H
#endif

#include "render/cpu/shade/material-inl.h"
#include "render/cpu/shade/reflections-inl.h"
#include "render/cpu/shade/shadows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Describes the light that arrives at a point from one source.
struct Arrival {
  vec3 direction;  ///< This points towards the light.
  real strength;
};

HWY_INLINE real unshadowed(const StagedLight& light, const Hits& hits) {
  // This is written without branches, which would otherwise stay in the loops over hits.
  return max(hits.*(light.occluded ? &Hits::occlusion : &Hits::lit),
             light.occluded || light.shadowed ? 0.0F : 1.0F);
}

HWY_INLINE Arrival arrival(const Stage& stage, const StagedSurface& surface,
                           const StagedLight& light, const Hits& hits) {
  if (light.kind == LightKind::directional) return {light.towards, unshadowed(light, hits)};
  const vec3 offset = vec3(light.position) - hits.position;
  const vec3 direction = normalize(offset);
  return {direction,
          distance_falloff(max(dot(offset, offset), 1e-12F), light.inverse_range2) *
              spot_falloff(dot(direction, light.towards), light.spot_scale, light.spot_offset) *
              (light.cube_map < 0 ? unshadowed(light, hits)
                                  : lit_by_lamp(stage, light, hits, surface.pass == Pass::balls))};
}

/// Evaluates the diffuse light of the environment and of an even ambient light together.
class Surroundings {
 public:
  HWY_INLINE Surroundings(const Stage& stage, const glm::vec3& ambient) : ambient_(ambient) {
    for (std::size_t i = 1; i < terms_.size(); ++i) terms_[i] = stage.irradiance[i];
    terms_[0] = stage.irradiance[0] + ambient;
  }

  [[nodiscard]] HWY_INLINE vec3 light_on(vec3 n) const {
    const auto& c = terms_;
    return max(c[0] + c[3] * n.z + (c[1] + c[7] * n.x + c[4] * n.y + c[6] * n.z) * n.x +
                   (c[2] + c[8] * n.y + c[5] * n.z) * n.y,
               ambient_);
  }

 private:
  std::array<vec3, 9> terms_;
  vec3 ambient_;
};

/// Sums what the lights and the surroundings have given a point so far.
struct GatheredLight {
  vec3 irradiance;
  vec3 highlights;
  /// This is the cosine between the normal and the view.
  real cosine;
};

template <bool Highlights>
HWY_INLINE void add_light(const StagedLight& light, const Arrival& from, const vec3 normal,
                          const vec3& view, const Reflector& reflector, GatheredLight& gathered) {
  const vec3 irradiance =
      gathered.irradiance +
      vec3(light.diffuse) * (saturate(dot(normal, from.direction)) * from.strength);
  if constexpr (Highlights) {
    gathered.highlights =
        gathered.highlights + highlight(reflector, gathered.cosine, normal, view, from.direction) *
                                  (vec3(light.specular) * from.strength);
  }
  gathered.irradiance = irradiance;
}

/// Holds the light that leaves a point towards the eye.
struct Radiance {
  vec3 leaving;
  real through;  ///< This part of the light from behind passes, before the diffuse colour tints it.
};

HWY_INLINE void add_clearcoat(const Stage& stage, const EnvironmentSampler& reflections,
                              const StagedSurface& surface, const Hits& hits, real clearcoat,
                              Radiance& radiance) {
  const real roughness = surface.source->material.clearcoat_roughness;
  const Reflector coat = metallic_roughness(vec3(0.0F), 0.0F, roughness, vec3(0.04F));
  const LightSet& lights = stage.light_sets[surface.light_set];
  const vec3 normal = hits.untilted_normal;
  const real cosine = dot(normal, hits.view);
  vec3 reflected = lights.ambient;
  if (stage.environment != nullptr) {
    Blur blur;
    Footprint footprint;
    reflections.find_blur(roughness, blur);
    reflections.place(blur, reflections.aim(hits.view, normal, cosine, coat.alpha), footprint);
    reflected = reflections.read(footprint, reflected);
  }
  const vec3 albedo = specular_albedo(coat, cosine);
  GatheredLight gathered{vec3(0.0F), reflected * albedo * hits.occlusion, cosine};
  for (const StagedLight& light : lights.lights) {
    if (light.highlights)
      add_light<true>(light, arrival(stage, surface, light, hits), normal, hits.view, coat,
                      gathered);
  }
  const real passing = 1.0F - albedo.x * clearcoat;
  radiance = {radiance.leaving * passing + gathered.highlights * clearcoat,
              radiance.through * passing};
}

/// Returns the reflectance at normal incidence (F0) of the material's non-metallic part.
HWY_INLINE vec3 dielectric_of(const Material& material, const ExtraInputs& extras) {
  const float contrast = (material.refractive_index - 1) / (material.refractive_index + 1);
  return min(extras.specular * (contrast * contrast), vec3(1.0F));
}

HWY_INLINE Reflector reflector_of(const MaterialInputs& inputs, const vec3& dielectric) {
  return metallic_roughness(inputs.colour, inputs.metallic, inputs.roughness, dielectric);
}

/// `mirrored` is all that the specular lobe sees of the surroundings.
template <bool Sheen>
HWY_INLINE Radiance light_metallic_roughness(const Material& material, const Reflector& reflector,
                                             const ExtraInputs& extras,
                                             const GatheredLight& gathered, const vec3& mirrored) {
  const vec3 albedo = specular_albedo(reflector, gathered.cosine);
  const real entering = max(1.0F - largest(albedo), 0.0F);
  const real through = entering * extras.transmission;
  vec3 diffuse = reflector.diffuse * (entering - through);
  if constexpr (Sheen)
    diffuse = with_sheen(diffuse, extras.sheen, material.sheen_roughness, facing(gathered.cosine));
  return {diffuse * gathered.irradiance + gathered.highlights + mirrored * albedo, through};
}

HWY_INLINE vec3 light_blinn_phong(const Stage& stage, const StagedSurface& surface,
                                  const Hits& hits, vec3 colour, const ExtraInputs& extras,
                                  const Surroundings& surroundings) {
  const Material& material = surface.source->material;
  const LightSet& lights = stage.light_sets[surface.light_set];
  vec3 sum = extras.emissive +
             (colour * surroundings.light_on(hits.normal) + material.ambient * lights.ambient) *
                 hits.occlusion;
  for (const StagedLight& light : lights.lights) {
    const Arrival from = arrival(stage, surface, light, hits);
    const real shine = blinn_phong(hits.normal, hits.view, from.direction, material.shininess);
    sum = sum + (colour * light.diffuse * saturate(dot(hits.normal, from.direction)) +
                 extras.specular * light.specular * shine) *
                    from.strength;
  }
  return sum;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
