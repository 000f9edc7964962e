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

constexpr std::size_t group_size = 8;
// Maps take so much room that no more fit the first cache.
constexpr std::size_t textured_group_size = std::min(group_size, 64 / lanes);

// A value for each vector of a group, or one for all that is found only once.
template <class Value>
struct Varying {
  explicit Varying(bool varying) : varies(varying) {}
  HWY_INLINE Value& operator[](std::size_t i) { return values[varies ? i : 0]; }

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
        find_ball_hits(context_, fragments_, at(i), hits_[i]);
    } else {
      hit_triangles();
    }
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
    for (std::size_t i = 0; i < count_; ++i) aim_shadow(stage_, surface_, hits_[i], probes[i]);
    for (std::size_t i = 0; i < count_; ++i) apply_shadow(stage_, probes[i], hits_[i]);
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
    if (material_.shading != Shading::unlit) expose();
    if (surface_.style.changes_colour()) change_colours();
    if (surface_.pass == Pass::see_through) let_through(shades);
    for (std::size_t i = 0, first = first_, count = count_; i < count; ++i)
      store_rgb(saturate_rgb(radiances_[i].leaving), shades.colour, first + i * lanes);
  }

 private:
  [[nodiscard]] HWY_INLINE std::size_t at(std::size_t i) const { return first_ + i * lanes; }

  // How many of its values this group must find.
  template <class Value>
  [[nodiscard]] HWY_INLINE std::size_t due(const Varying<Value>& value) const {
    return value.varies ? count_ : first_ == 0 ? 1 : 0;
  }

  HWY_NOINLINE void hit_triangles() {
    std::array<Approach, group_size> approaches;
    for (std::size_t i = 0; i < count_; ++i)
      aim_rays(context_, fragments_, at(i), approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count_; ++i)
      shear_faces(context_, surface_, approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count_; ++i) find_weights(approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count_; ++i) find_normals(approaches[i], hits_[i]);
    for (std::size_t i = 0; i < count_; ++i) hits_[i].normal = normalize(hits_[i].normal);
    for (std::size_t i = 0; surface_.needs_place && i < count_; ++i)
      find_places(context_, fragments_, at(i), approaches[i], hits_[i]);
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
        colour = light_blinn_phong(stage_, surface_, hits_[i], colour, finishes_[i]);
      }
      radiances_[i] = {colour, 0.0F};
    }
  }

  // Leaves the environment's reflections as the radiances.
  HWY_NOINLINE void find_reflections() {
    for (std::size_t i = 0, count = due(reflectors_); i < count; ++i)
      reflectors_[i] = reflector_of(material_, paints_[i], finishes_[i]);
    if (stage_.environment == nullptr) {
      for (std::size_t i = 0; i < count_; ++i) radiances_[i].leaving = vec3(0.0F);
      return;
    }
    for (std::size_t i = 0, count = due(blurs_); i < count; ++i)
      find_blur(stage_, paints_[i].roughness, blurs_[i]);
    std::array<vec3, group_size> directions;
    std::array<vec2, group_size> aims;
    for (std::size_t i = 0; i < count_; ++i)
      directions[i] = aim_reflection(stage_, hits_[i].view, hits_[i].normal, reflectors_[i].alpha);
    for (std::size_t i = 0; i < count_; ++i) aims[i] = octahedral(directions[i]);
    for (std::size_t i = 0; i < count_; ++i)
      place_reflection(stage_, blurs_[i], aims[i], mirrors_[i]);
    for (std::size_t i = 0; i < count_; ++i)
      radiances_[i].leaving = reflected_light(stage_, mirrors_[i]);
  }

  HWY_NOINLINE void light_physically() {
    const LightSet& lights = stage_.light_sets[surface_.light_set];
    std::array<Glow, group_size> glows;
    for (std::size_t i = 0; i < count_; ++i) {
      glows[i].irradiance =
          (surrounding_light(stage_, hits_[i].normal) + lights.ambient) * hits_[i].occlusion;
      glows[i].highlights = finishes_[i].emissive;
    }
    for (const StagedLight& light : lights.lights) {
      for (std::size_t i = 0; i < count_; ++i)
        add_light(light, hits_[i], hits_[i].normal, reflectors_[i], glows[i]);
    }
    for (std::size_t i = 0; i < count_; ++i) {
      radiances_[i] =
          light_metallic_roughness(surface_, hits_[i], reflectors_[i], finishes_[i], glows[i],
                                   (radiances_[i].leaving + lights.ambient) * hits_[i].occlusion);
    }
  }

  HWY_NOINLINE void add_clearcoats() {
    for (std::size_t i = 0; i < count_; ++i)
      add_clearcoat(stage_, surface_, hits_[i], finishes_[i].clearcoat, radiances_[i]);
  }

  HWY_INLINE void expose() {
    const real exposure = stage_.style->exposure;
    const bool maps_tones = stage_.style->tone_mapping;
    const real toe = maps_tones && material_.shading != Shading::blinn_phong ? 1.0F : 0.0F;
    real peak = 0.0F;
    for (std::size_t i = 0; i < count_; ++i) {
      const vec3 colour =
          tone_toe(radiances_[i].leaving * exposure, toe - toe * finishes_[i].transmission);
      radiances_[i].leaving = colour;
      peak = max(peak, up_to(largest(colour), 1.0F));
    }
    if (!maps_tones || !any(0.76F < peak)) return;
    for (std::size_t i = 0; i < count_; ++i) {
      vec3& colour = radiances_[i].leaving;
      const Mask bright = 0.76F < largest(colour);
      const vec3 dimmed = tone_shoulder(min(colour, vec3(1e6F)));
      colour = {pick(bright, dimmed.x, colour.x), pick(bright, dimmed.y, colour.y),
                pick(bright, dimmed.z, colour.z)};
    }
  }

  HWY_NOINLINE void change_colours() {
    for (std::size_t i = 0; i < count_; ++i) {
      const vec3 colour = saturate_rgb(radiances_[i].leaving);
      // Clear glass has no colour of its own to change, and what lies behind it has been changed.
      radiances_[i].leaving = mix(saturate_rgb(apply_colour_cues(stage_, surface_.style, hits_[i],
                                                                 paints_[i].colour, colour)),
                                  colour, finishes_[i].transmission);
    }
  }

  HWY_NOINLINE void let_through(Shades& shades) {
    for (std::size_t i = 0; i < count_; ++i) {
      const vec3 colour = saturate_rgb(radiances_[i].leaving);
      const real alpha = coverage(material_, paints_[i].alpha);
      const vec3 through = min(
          saturate_rgb(paints_[i].colour * ((1.0F - paints_[i].metallic) * radiances_[i].through)),
          vec3(1.0F) - colour);
      store_rgb(mix(vec3(1.0F), through, alpha), shades.through, at(i));
      store(alpha.v, &shades.alpha[at(i)]);
      radiances_[i].leaving = colour * alpha;
    }
  }

  const ShadingContext& context_;
  const Stage& stage_;
  const Fragments& fragments_;
  const StagedSurface& surface_;
  const Material& material_;
  std::size_t first_ = 0;  // In fragments.
  std::size_t count_ = 0;  // In vectors.
  Varying<Paint> paints_;
  Varying<Finish> finishes_;
  Varying<Reflector> reflectors_;
  Varying<Levels> blurs_;
  std::array<Hits, group_size> hits_;
  std::array<MapReader, group_size> maps_;
  std::array<Footprint, group_size> mirrors_;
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
