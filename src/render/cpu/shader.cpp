#include "render/cpu/fragments.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shader.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/cues-inl.h"
#include "render/cpu/lighting-inl.h"
#include "render/cpu/shadows-inl.h"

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

HWY_INLINE vec3 saturate_rgb(vec3 colour) { return min(max(colour, vec3(0.0F)), vec3(1.0F)); }

HWY_INLINE real coverage(const Material& material, real alpha) {
  if (material.alpha_mode == AlphaMode::opaque) return 1.0F;
  if (material.alpha_mode == AlphaMode::blend) return saturate(alpha);
  // The margin keeps a cutoff of 1 from losing opaque texels to rounding.
  return pick(alpha < material.alpha_cutoff - 1e-5F, 0.0F, 1.0F);
}

constexpr std::size_t group_size = 8;
// Maps take so much room that no more fit the first cache.
constexpr std::size_t textured_group_size = std::min(group_size, 64 / lanes);

// A value for each vector of a group, or one for all that is found only once.
template <class Value>
struct Varying {
  explicit Varying(bool varying) : varies(varying) {}
  HWY_INLINE Value& operator[](std::size_t i) { return values[varies ? i : 0]; }

  // For a loop, which can keep this in registers.
  struct View {
    const Value* first;
    std::size_t step;
    HWY_INLINE const Value& operator[](std::size_t i) const { return first[i * step]; }
  };
  [[nodiscard]] HWY_INLINE View view() const { return {values.data(), varies ? 1U : 0U}; }

  std::array<Value, group_size> values;
  bool varies;
};

// Shading is one long chain of dependent operations. Taking each step for a group of vectors lets
// the processor overlap their chains. A plain material touches few of the fields, which keeps the
// group in the first cache.
class Shader {
 public:
  HWY_INLINE Shader(const ShadingContext& context, Fragments& fragments)
      : context_(context),
        stage_(*context.stage),
        fragments_(fragments),
        surface_(*fragments.surface),
        material_(surface_.source->material),
        lights_(stage_.light_sets[surface_.light_set]),
        fan_(context),
        surroundings_(stage_, lights_.ambient),
        mirror_(stage_),
        shadow_(stage_),
        paints_(surface_.textured || surface_.has_colours),
        finishes_(surface_.has_rare_maps),
        reflectors_(paints_.varies),
        blurs_(has_map(surface_, Slot::metallic_roughness)) {
    // The spare lanes of the last vector must name a real triangle.
    if (fragments.count % lanes != 0)
      store(splat(fragments.ids[0]), &fragments.ids[fragments.count]);
  }

  // Finds the next group's hits and base colours. False if there is none.
  HWY_NOINLINE bool next_group() {
    first_ += count_ * lanes;
    if (first_ >= fragments_.count) return false;
    count_ = std::min(surface_.textured ? textured_group_size : group_size,
                      (fragments_.count - first_ + lanes - 1) / lanes);
    if (surface_.pass == Pass::balls) {
      for (std::size_t i = 0; i < count_; ++i)
        find_ball_hits(context_, fan_, fragments_, at(i), hits_[i]);
    } else if (surface_.needs_place) {
      hit_triangles<true>();
    } else {
      hit_triangles<false>();
    }
    // Only what needs the place lowers them.
    for (std::size_t i = 0; (first_ == 0 || surface_.needs_place) && i < count_; ++i)
      hits_[i].occlusion = hits_[i].lit = 1.0F;
    if (surface_.textured) aim_maps();
    for (std::size_t i = 0, count = due(paints_); i < count; ++i) {
      const Texel colour = read_colour(stage_, surface_, hits_[i], maps_[i]);
      paints_[i].colour = colour.rgb;
      paints_[i].alpha = colour.alpha;
    }
    return true;
  }

  HWY_INLINE void store_alpha(Shades& shades) {
    for (std::size_t i = 0; i < count_; ++i)
      store(coverage(material_, paints_[i].alpha).v, &shades.alpha[at(i)]);
  }

  HWY_NOINLINE void read_material() {
    for (std::size_t i = 0, count = due(paints_); i < count; ++i)
      read_packed(surface_, maps_[i], paints_[i], hits_[i]);
    if (has_map(surface_, Slot::normal)) read_normals();
    for (std::size_t i = 0, count = due(finishes_); i < count; ++i)
      read_finish(surface_, maps_[i], finishes_[i]);
  }

  HWY_NOINLINE void apply_shape_cues() {
    for (std::size_t i = 0; surface_.has_details && i < count_; ++i)
      apply_occlusion(stage_, surface_, hits_[i]);
    if (surface_.style.bump > 0 && !has_map(surface_, Slot::normal)) {
      for (std::size_t i = 0; i < count_; ++i) add_bumps(stage_, surface_, hits_[i]);
    }
    if (stage_.style->shadow == nullptr) return;
    std::array<ShadowProbe, group_size> probes;
    const ShadowReader& shadow = in_memory(shadow_);
    const bool is_ball = surface_.pass == Pass::balls;
    const std::size_t count = count_;
    for (std::size_t i = 0; i < count; ++i) shadow.aim(hits_[i], is_ball, probes[i]);
    for (std::size_t i = 0; i < count; ++i) shadow.apply(probes[i], hits_[i]);
  }

  HWY_INLINE void light() {
    if (surface_.style.backdrop || material_.shading != Shading::metallic_roughness) {
      light_simply();
      return;
    }
    find_reflections();
    light_physically();
    if (material_.clearcoat > 0) add_clearcoats();
  }

  HWY_NOINLINE void develop(Shades& shades) {
    expose(shades);
    if (surface_.style.changes_colour()) change_colours(shades);
    if (surface_.pass == Pass::see_through) let_through(shades);
  }

 private:
  [[nodiscard]] HWY_INLINE std::size_t at(std::size_t i) const { return first_ + i * lanes; }

  // How many of its values this group must find.
  template <class Value>
  [[nodiscard]] HWY_INLINE std::size_t due(const Varying<Value>& value) const {
    return value.varies ? count_ : first_ == 0 ? 1 : 0;
  }

  template <bool NeedsPlace>
  HWY_NOINLINE void hit_triangles() {
    const std::size_t count = count_;
    const std::size_t first = first_;
    const Fragments& fragments = fragments_;
    const Band::Face* const faces = context_.band->faces.data();
    const RayFan& fan = in_memory(fan_);
    std::array<Approach, group_size> approaches;
    for (std::size_t i = 0; i < count; ++i)
      aim_rays(fan, fragments, first + i * lanes, approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count; ++i) shear_faces<NeedsPlace>(faces, approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count; ++i)
      find_weights_and_normals<NeedsPlace>(approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count; ++i) hits_[i].normal = normalize(hits_[i].normal);
    for (std::size_t i = 0; NeedsPlace && i < count; ++i)
      find_places(context_, fragments, first + i * lanes, approaches[i], hits_[i]);
  }

  // At the first map, whose footprint the others mostly share.
  HWY_NOINLINE void aim_maps() {
    auto slot = Slot::colour;
    while (!has_map(surface_, slot)) slot = static_cast<Slot>(static_cast<int>(slot) + 1);
    std::array<Spot, group_size> spots;
    std::array<real, group_size> details;
    std::array<Levels, group_size> levels;
    for (std::size_t i = 0; i < count_; ++i) maps_[i].begin(stage_, surface_, hits_[i]);
    for (std::size_t i = 0; i < count_; ++i) spots[i] = maps_[i].spot(slot);
    for (std::size_t i = 0; i < count_; ++i) details[i] = detail_of(spots[i]);
    for (std::size_t i = 0; i < count_; ++i)
      find_levels(maps_[i].atlas(slot), details[i], levels[i]);
    for (std::size_t i = 0; i < count_; ++i) maps_[i].place(slot, spots[i], levels[i]);
  }

  HWY_NOINLINE void read_normals() {
    std::array<Tangent, group_size> tangents;
    std::array<vec3, group_size> texels;
    for (std::size_t i = 0; i < count_; ++i)
      tangents[i] = find_tangent(surface_, hits_[i], maps_[i]);
    for (std::size_t i = 0; i < count_; ++i) texels[i] = maps_[i].read(Slot::normal).rgb;
    for (std::size_t i = 0; i < count_; ++i)
      hits_[i].normal = mapped_normal(surface_, hits_[i], tangents[i], texels[i]);
    for (std::size_t i = 0; i < count_; ++i) hits_[i].normal = normalize(hits_[i].normal);
  }

  HWY_NOINLINE void light_simply() {
    for (std::size_t i = 0; i < count_; ++i) {
      vec3 colour = paints_[i].colour;
      if (surface_.style.backdrop) {
        colour = colour * (hits_[i].occlusion * (0.6F + 0.4F * hits_[i].lit));
      } else if (material_.shading == Shading::blinn_phong) {
        colour = light_blinn_phong(stage_, surface_, hits_[i], colour, finishes_[i], surroundings_);
      }
      radiances_[i] = {colour, 0.0F};
    }
  }

  // Leaves what the specular lobes see of the surroundings as the radiances.
  HWY_NOINLINE void find_reflections() {
    for (std::size_t i = 0, count = due(reflectors_); i < count; ++i)
      reflectors_[i] = reflector_of(material_, paints_[i], finishes_[i]);
    const std::size_t count = count_;
    const vec3 ambient = lights_.ambient;
    if (stage_.environment == nullptr) {
      for (std::size_t i = 0; i < count; ++i) {
        glows_[i].cosine = dot(hits_[i].normal, hits_[i].view);
        radiances_[i].leaving = ambient;
      }
      return;
    }
    const Mirror& mirror = in_memory(mirror_);
    for (std::size_t i = 0, end = due(blurs_); i < end; ++i)
      mirror.find_blur(paints_[i].roughness, blurs_[i]);
    const auto reflectors = reflectors_.view();
    const auto blurs = blurs_.view();
    std::array<vec3, group_size> directions;
    std::array<Footprint, group_size> footprints;
    for (std::size_t i = 0; i < count; ++i) {
      const real cosine = dot(hits_[i].normal, hits_[i].view);
      directions[i] = mirror.aim(hits_[i].view, hits_[i].normal, cosine, reflectors[i].alpha);
      glows_[i].cosine = cosine;
    }
    for (std::size_t i = 0; i < count; ++i) mirror.place(blurs[i], directions[i], footprints[i]);
    for (std::size_t i = 0; i < count; ++i)
      radiances_[i].leaving = mirror.read(footprints[i], ambient);
  }

  HWY_NOINLINE void light_physically() {
    const auto finishes = finishes_.view();
    const Surroundings& surroundings = in_memory(surroundings_);
    for (std::size_t i = 0, count = count_; i < count; ++i) {
      glows_[i].irradiance = surroundings.light_on(hits_[i].normal) * hits_[i].occlusion;
      glows_[i].highlights = finishes[i].emissive;
    }
    for (const StagedLight& light : lights_.lights) {
      if (light.kind == LightKind::directional) {
        light.highlights ? add_lights<true, true>(light) : add_lights<true, false>(light);
      } else {
        light.highlights ? add_lights<false, true>(light) : add_lights<false, false>(light);
      }
    }
    surface_.has_sheen ? sum_light<true>() : sum_light<false>();
  }

  template <bool Directional, bool Highlights>
  HWY_NOINLINE void add_lights(const StagedLight& source) {
    const StagedLight light = source;
    const auto reflectors = reflectors_.view();
    for (std::size_t i = 0, count = count_; i < count; ++i) {
      const Hits& hits = hits_[i];
      const Arrival from =
          Directional ? Arrival{light.towards, unshadowed(light, hits)} : arrival(light, hits);
      add_light<Highlights>(light, from, hits.normal, hits.view, reflectors[i], glows_[i]);
    }
  }

  template <bool Sheen>
  HWY_INLINE void sum_light() {
    const auto reflectors = reflectors_.view();
    const auto finishes = finishes_.view();
    for (std::size_t i = 0, count = count_; i < count; ++i) {
      radiances_[i] =
          light_metallic_roughness<Sheen>(material_, reflectors[i], finishes[i], glows_[i],
                                          radiances_[i].leaving * hits_[i].occlusion);
    }
  }

  HWY_NOINLINE void add_clearcoats() {
    for (std::size_t i = 0; i < count_; ++i)
      add_clearcoat(stage_, mirror_, surface_, hits_[i], finishes_[i].clearcoat, radiances_[i]);
  }

  HWY_INLINE void expose(Shades& shades) {
    const bool is_lit = material_.shading != Shading::unlit;
    const real exposure = is_lit ? stage_.style->exposure : 1;
    const bool maps_tones = is_lit && stage_.style->tone_mapping;
    const real toe = maps_tones && material_.shading != Shading::blinn_phong ? 1.0F : 0.0F;
    const real shoulder = maps_tones ? 0.76F : std::numeric_limits<float>::infinity();
    const auto finishes = finishes_.view();
    for (std::size_t i = 0, first = first_, count = count_; i < count; ++i) {
      vec3 colour =
          tone_toe(radiances_[i].leaving * exposure, toe - toe * finishes[i].transmission);
      if (const Mask bright = shoulder < largest(colour); HWY_UNLIKELY(any(bright))) {
        const vec3 dimmed = tone_shoulder(min(colour, vec3(1e6F)));
        colour = {pick(bright, dimmed.x, colour.x), pick(bright, dimmed.y, colour.y),
                  pick(bright, dimmed.z, colour.z)};
      }
      store_rgb(saturate_rgb(colour), shades.colour, first + i * lanes);
    }
  }

  HWY_NOINLINE void change_colours(Shades& shades) {
    for (std::size_t i = 0; i < count_; ++i) {
      const vec3 colour = load_rgb(shades.colour, at(i));
      const vec3 changed = saturate_rgb(
          apply_colour_cues(stage_, surface_.style, hits_[i], paints_[i].colour, colour));
      // Clear glass has no colour of its own to change, and what lies behind it has been changed.
      store_rgb(saturate_rgb(mix(changed, colour, finishes_[i].transmission)), shades.colour,
                at(i));
    }
  }

  HWY_NOINLINE void let_through(Shades& shades) {
    for (std::size_t i = 0; i < count_; ++i) {
      const vec3 colour = load_rgb(shades.colour, at(i));
      const real alpha = coverage(material_, paints_[i].alpha);
      const vec3 through = min(
          saturate_rgb(paints_[i].colour * ((1.0F - paints_[i].metallic) * radiances_[i].through)),
          vec3(1.0F) - colour);
      store_rgb(mix(vec3(1.0F), through, alpha), shades.through, at(i));
      store(alpha.v, &shades.alpha[at(i)]);
      store_rgb(colour * alpha, shades.colour, at(i));
    }
  }

  const ShadingContext& context_;
  const Stage& stage_;
  const Fragments& fragments_;
  const StagedSurface& surface_;
  const Material& material_;
  const LightSet& lights_;
  const RayFan fan_;
  const Surroundings surroundings_;
  const Mirror mirror_;
  const ShadowReader shadow_;
  std::size_t first_ = 0;  // In fragments.
  std::size_t count_ = 0;  // In vectors.
  Varying<Paint> paints_;
  Varying<Finish> finishes_;
  Varying<Reflector> reflectors_;
  Varying<Blur> blurs_;
  std::array<Hits, group_size> hits_;
  std::array<MapReader, group_size> maps_;
  std::array<Glow, group_size> glows_;
  std::array<Radiance, group_size> radiances_;
};

void shade(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  for (Shader shader(context, fragments); shader.next_group();) {
    shader.read_material();
    shader.apply_shape_cues();
    shader.light();
    shader.develop(shades);
  }
}

void find_alpha(const ShadingContext& context, Fragments& fragments, Shades& shades) {
  for (Shader shader(context, fragments); shader.next_group();) shader.store_alpha(shades);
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
