// This kernel shades a batch of fragments of one surface, with one fragment in each lane. A reader
// fills a Group with the surface's properties, and GroupShader lights it.
//
// A fragment's colour does not depend on the rest of its batch. Whole vectors are read and written,
// so the padding of the fragments and of the shades is overwritten.

#include <cassert>
#include "render/cpu/shade/fragments.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/shader.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/cached_reader-inl.h"
#include "render/cpu/shade/lighting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE void store_rgb(vec3 colour, std::array<Fragments::Field<float>, 3>& planes,
                          std::size_t at) {
  store(colour.x.v, &planes[0][at]);
  store(colour.y.v, &planes[1][at]);
  store(colour.z.v, &planes[2][at]);
}

HWY_INLINE vec3 load_rgb(const std::array<Fragments::Field<float>, 3>& planes, std::size_t at) {
  return {load(&planes[0][at]), load(&planes[1][at]), load(&planes[2][at])};
}

HWY_INLINE vec3 clipped(vec3 colour, real ceiling) {
  return min(max(colour, vec3(0.0F)), vec3(ceiling));
}

HWY_INLINE real coverage(const Material& material, real alpha) {
  if (material.alpha_mode == AlphaMode::opaque) return 1.0F;
  if (material.alpha_mode == AlphaMode::blend) return saturate(alpha);
  return pick(alpha < material.alpha_cutoff - alpha_cutoff_margin, 0.0F, 1.0F);
}

// Lights a group, which is the half of shading that depends on the view.
class GroupShader {
 public:
  HWY_INLINE GroupShader(const Stage& stage, const StagedSurface& surface, const Group& group)
      : stage_(stage),
        surface_(surface),
        material_(surface.source->material),
        lights_(stage.light_sets[surface.light_set]),
        group_(group),
        // Blinn-Phong has a colour of its own for ambient light.
        surroundings_(stage,
                      material_.shading == Shading::blinn_phong ? glm::vec3(0) : lights_.ambient),
        reflections_(stage),
        reflectors_(group.inputs.varies || material_.iridescence > 0) {
    reflectors_[0] = reflector_of(group.inputs[0], dielectric_of(material_, group.extras[0]));
    if (stage.environment != nullptr) reflections_.find_blur(material_.roughness, blur_);
  }

  HWY_INLINE void shade_group(Shades& shades) {
    light();
    finish_colours(shades);
  }

 private:
  HWY_INLINE void light() {
    if (surface_.style.is_floor || material_.shading != Shading::metallic_roughness) {
      light_simply();
      return;
    }
    if (material_.iridescence > 0) {
      find_film_reflectors();
    } else if (reflectors_.varies) {
      find_reflectors();
    }
    find_reflections();
    light_physically();
    if (surface_.rim > 0) add_rims();
    if (material_.clearcoat > 0) add_clearcoats();
  }

  HWY_NOINLINE void finish_colours(Shades& shades) {
    expose(shades);
    if (surface_.style.changes_colour()) change_colours(shades);
    if (surface_.pass == Pass::see_through) let_through(shades);
    if (!surface_.reprojects || !surface_.has_unsharable_spots()) return;
    const MattLimit limit = surface_.has_gloss_map() ? stage_.matt_limit : MattLimit{-1, 0};
    // Where texels differ this much, a stroke of a letter may lie between two pixels, and neither
    // would show it whole.
    constexpr float max_contrast = 0.02F;
    for (std::size_t i = 0; i < group_.count; ++i) {
      const MaterialInputs& inputs = group_.inputs[i];
      store(min(inputs.roughness - limit.roughness - inputs.metallic * limit.per_metal,
                max_contrast - inputs.contrast)
                .v,
            &shades.mattness[group_.at(i)]);
    }
  }

  HWY_NOINLINE void light_simply() {
    for (std::size_t i = 0; i < group_.count; ++i) {
      vec3 colour = group_.inputs[i].colour;
      if (surface_.style.is_floor) {
        colour = colour * prop_light(group_.hits[i].occlusion, group_.hits[i].lit);
      } else if (material_.shading == Shading::blinn_phong) {
        colour = light_blinn_phong(stage_, surface_, group_.hits[i], colour, group_.extras[i],
                                   surroundings_);
      }
      radiances_[i] = {colour, 0.0F};
    }
  }

  HWY_NOINLINE void find_reflectors() {
    const auto& inputs = group_.inputs.values;
    const std::size_t count = group_.count;
    if (group_.extras.varies) {
      for (std::size_t i = 0; i < count; ++i)
        reflectors_[i] = reflector_of(inputs[i], dielectric_of(material_, group_.extras[i]));
      return;
    }
    const vec3 dielectric = dielectric_of(material_, group_.extras[0]);
    for (std::size_t i = 0; i < count; ++i)
      reflectors_.values[i] = reflector_of(inputs[i], dielectric);
  }

  HWY_NOINLINE void find_film_reflectors() {
    for (std::size_t i = 0; i < group_.count; ++i) {
      const MaterialInputs& inputs = group_.inputs[i];
      const ExtraInputs& extras = group_.extras[i];
      reflectors_[i] = with_film(
          reflector_of(inputs, dielectric_of(material_, extras)), inputs.roughness,
          extras.iridescence, material_.film_refractive_index,
          mix(material_.film_thickness.x, material_.film_thickness.y, extras.film_thickness),
          dot(group_.hits[i].normal, group_.hits[i].view));
    }
  }

  // Stores in `radiances_` what the specular lobes see of the surroundings.
  HWY_NOINLINE void find_reflections() {
    const auto reflectors = reflectors_.view();
    const std::size_t count = group_.count;
    const vec3 ambient = lights_.ambient;
    if (stage_.environment == nullptr) {
      for (std::size_t i = 0; i < count; ++i) {
        gathered_[i].cosine = dot(group_.hits[i].normal, group_.hits[i].view);
        radiances_[i].leaving = ambient;
      }
      return;
    }
    const EnvironmentSampler& reflections = in_memory(reflections_);
    Group::Array<vec3> directions;
    Group::Array<Footprint> footprints;
    for (std::size_t i = 0; i < count; ++i) {
      const real cosine = dot(group_.hits[i].normal, group_.hits[i].view);
      directions[i] =
          reflections.aim(group_.hits[i].view, group_.hits[i].normal, cosine, reflectors[i].alpha);
      gathered_[i].cosine = cosine;
    }
    for (std::size_t i = 0; surface_.is_anisotropic && i < count; ++i) {
      const Hits& hits = group_.hits[i];
      const vec3 normal =
          bent_normal(hits.normal, hits.view, hits.stretch, group_.inputs[i].roughness);
      directions[i] =
          reflections.aim(hits.view, normal, dot(normal, hits.view), reflectors[i].alpha);
    }
    if (has_map(surface_, Slot::metallic_roughness)) {
      for (std::size_t i = 0; i < count; ++i) {
        Blur blur;
        reflections.find_blur(group_.inputs.values[i].roughness, blur);
        reflections.place(blur, directions[i], footprints[i]);
      }
    } else {
      for (std::size_t i = 0; i < count; ++i)
        reflections.place(blur_, directions[i], footprints[i]);
    }
    for (std::size_t i = 0; i < count; ++i)
      radiances_[i].leaving = reflections.read(footprints[i], ambient);
  }

  HWY_NOINLINE void light_physically() {
    const auto extras = group_.extras.view();
    const Surroundings& surroundings = in_memory(surroundings_);
    for (std::size_t i = 0, count = group_.count; i < count; ++i) {
      gathered_[i].irradiance =
          surroundings.light_on(group_.hits[i].normal) * group_.hits[i].occlusion;
      gathered_[i].highlights = extras[i].emissive;
    }
    for (const StagedLight& light : lights_.lights) {
      if (surface_.is_anisotropic) {
        add_anisotropic_lights(light);
      } else if (light.kind == LightKind::directional) {
        light.highlights ? add_lights<true, true>(light) : add_lights<true, false>(light);
      } else {
        light.highlights ? add_lights<false, true>(light) : add_lights<false, false>(light);
      }
    }
    surface_.has_sheen ? sum_light<true>() : sum_light<false>();
  }

  template <bool Directional, bool Highlights>
  HWY_NOINLINE void add_lights(const StagedLight& source) {
    const auto reflectors = reflectors_.view();
    const StagedLight light = source;
    for (std::size_t i = 0, count = group_.count; i < count; ++i) {
      const Hits& hits = group_.hits[i];
      const Arrival from = Directional ? Arrival{light.towards, unshadowed(light, hits)}
                                       : arrival(stage_, surface_, light, hits);
      add_light<Highlights>(light, from, hits.normal, hits.view, reflectors[i], gathered_[i]);
    }
  }

  HWY_NOINLINE void add_anisotropic_lights(const StagedLight& light) {
    for (std::size_t i = 0; i < group_.count; ++i) {
      const Hits& hits = group_.hits[i];
      const Arrival from = arrival(stage_, surface_, light, hits);
      GatheredLight& gathered = gathered_[i];
      add_light<false>(light, from, hits.normal, hits.view, reflectors_[i], gathered);
      gathered.highlights =
          gathered.highlights + anisotropic_highlight(reflectors_[i], gathered.cosine, hits.normal,
                                                      hits.view, from.direction, hits.stretch) *
                                    (vec3(light.specular) * from.strength);
    }
  }

  HWY_NOINLINE void add_rims() {
    for (std::size_t i = 0; i < group_.count; ++i) {
      Radiance& radiance = radiances_[i];
      const real turned = radiance.through * glass_rim(gathered_[i].cosine, surface_.rim);
      radiance = {radiance.leaving +
                      reflectors_[i].diffuse * gathered_[i].irradiance * (turned * glass_rim_light),
                  radiance.through - turned};
    }
  }

  template <bool Sheen>
  HWY_INLINE void sum_light() {
    const auto reflectors = reflectors_.view();
    const auto extras = group_.extras.view();
    for (std::size_t i = 0, count = group_.count; i < count; ++i) {
      radiances_[i] =
          light_metallic_roughness<Sheen>(material_, reflectors[i], extras[i], gathered_[i],
                                          radiances_[i].leaving * group_.hits[i].occlusion);
    }
  }

  HWY_NOINLINE void add_clearcoats() {
    for (std::size_t i = 0; i < group_.count; ++i)
      add_clearcoat(stage_, reflections_, surface_, group_.hits[i], group_.extras[i].clearcoat,
                    radiances_[i]);
  }

  HWY_INLINE void expose(Shades& shades) {
    const bool is_lit = material_.shading != Shading::unlit;
    const real exposure = is_lit ? stage_.style->exposure : 1;
    const bool maps_tones = is_lit && stage_.style->tone_mapping;
    const real toe = maps_tones && material_.shading != Shading::blinn_phong ? 1.0F : 0.0F;
    const real ceiling = stage_.style->ceiling();
    const real shoulder = maps_tones ? tone_shoulder_start : std::numeric_limits<float>::infinity();
    const auto extras = group_.extras.view();
    for (std::size_t i = 0, first = group_.first, count = group_.count; i < count; ++i) {
      vec3 colour = tone_toe(radiances_[i].leaving * exposure, toe - toe * extras[i].transmission);
      if (const Mask bright = shoulder < largest(colour); HWY_UNLIKELY(any(bright))) {
        const vec3 dimmed = tone_shoulder(min(colour, vec3(max_radiance)));
        colour = {pick(bright, dimmed.x, colour.x), pick(bright, dimmed.y, colour.y),
                  pick(bright, dimmed.z, colour.z)};
      }
      store_rgb(clipped(colour, ceiling), shades.colour, first + i * lanes);
    }
  }

  HWY_NOINLINE void change_colours(Shades& shades) {
    const DrawStyle& style = surface_.style;
    const std::size_t first = group_.first;
    const std::size_t count = group_.count;
    const real ceiling = stage_.style->ceiling();
    Group::Array<vec3> changed;
    for (std::size_t i = 0; i < count; ++i) changed[i] = load_rgb(shades.colour, first + i * lanes);
    if (style.gooch > 0) apply_gooch(stage_, style.gooch, group_, changed);
    if (style.has_atmosphere()) apply_atmosphere(stage_, style, group_, changed);
    const auto extras = group_.extras.view();
    for (std::size_t i = 0; i < count; ++i) {
      const vec3 colour = load_rgb(shades.colour, first + i * lanes);
      // Clear glass has no colour of its own to change, and what lies behind it has been changed.
      store_rgb(clipped(mix(clipped(changed[i], ceiling), colour, extras[i].transmission), ceiling),
                shades.colour, first + i * lanes);
    }
  }

  HWY_NOINLINE void let_through(Shades& shades) {
    const real ceiling = stage_.style->ceiling();
    for (std::size_t i = 0; i < group_.count; ++i) {
      const vec3 colour = load_rgb(shades.colour, group_.at(i));
      const real alpha = coverage(material_, group_.inputs[i].alpha);
      vec3 tint = group_.inputs[i].colour * (1.0F - group_.inputs[i].metallic);
      if (surface_.absorbance != glm::vec3(0))
        tint = tint * attenuation(surface_.absorbance, group_.extras[i].thickness);
      const vec3 through = min(clipped(tint * radiances_[i].through, 1.0F), vec3(ceiling) - colour);
      store_rgb(mix(vec3(1.0F), through, alpha), shades.through, group_.at(i));
      store(alpha.v, &shades.alpha[group_.at(i)]);
      store_rgb(colour * alpha, shades.colour, group_.at(i));
    }
  }

  const Stage& stage_;
  const StagedSurface& surface_;
  const Material& material_;
  const LightSet& lights_;
  const Group& group_;
  const Surroundings surroundings_;
  const EnvironmentSampler reflections_;
  // This blur suits the material's own roughness, and serves where no map changes that.
  Blur blur_;
  Group::Varying<Reflector> reflectors_;
  Group::Array<GatheredLight> gathered_;
  Group::Array<Radiance> radiances_;
};

void shade(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  assert(fragments.surface != nullptr && fragments.count <= Fragments::batch + max_lanes);
  Group group(*fragments.surface);
  GroupShader shader(*context.stage, *fragments.surface, group);
  if (context.cells != nullptr && fragments.surface->shares_cells) {
    for (CachedReader reader(context, fragments, group); reader.next_group();)
      shader.shade_group(shades);
    return;
  }
  for (SurfaceReader reader(context, fragments, group); reader.next_group();) {
    reader.finish_group();
    shader.shade_group(shades);
  }
}

void test_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  const Material& material = fragments.surface->source->material;
  const float least = material.alpha_mode == AlphaMode::mask
                          ? material.alpha_cutoff - alpha_cutoff_margin
                          : context.stage->style->min_alpha;
  Group group(*fragments.surface);
  for (SurfaceReader reader(context, fragments, group); reader.next_group();) {
    for (std::size_t i = 0; i < group.count; ++i) {
      const real alpha = material.alpha_mode == AlphaMode::opaque ? real(1.0F) : reader.alpha(i);
      store((alpha - least).v, &shades.alpha[group.at(i)]);
    }
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(shade);
HWY_EXPORT(test_alpha);

void shade(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  HWY_DYNAMIC_DISPATCH(shade)(context, fragments, shades);
}

void test_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  HWY_DYNAMIC_DISPATCH(test_alpha)(context, fragments, shades);
}

}  // namespace epipole::cpu
#endif
