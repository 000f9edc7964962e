// This kernel multiplies a material's factors by its textures and vertex colours, at a vector of
// hits. The hits must have their corners and weights, and for textures the weights' derivatives.
#if defined(EPIPOLE_MATERIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_MATERIAL_INL_H
#undef EPIPOLE_MATERIAL_INL_H
#else
#define EPIPOLE_MATERIAL_INL_H
#endif

#include "base/colour.h"
#include "render/cpu/shade/hits-inl.h"
#include "render/cpu/shade/sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds the inputs that most maps and vertex colours change.
struct MaterialInputs {
  vec3 colour;
  real alpha;
  real metallic;
  real roughness;
  /// This is Texel::contrast of the colour map.
  real contrast;
};

/// Holds the inputs that only the rare maps change.
struct ExtraInputs {
  vec3 emissive;
  vec3 specular;
  vec3 sheen;
  real transmission;
  real clearcoat;
  /// These two are parts of the material's own thickness and of its range of films.
  real thickness;
  real film_thickness;
  real iridescence;
};

/// Holds a map's coordinates at corner 0, and their changes from there to the other two corners.
struct UvTriangle {
  vec2 first;
  vec2 edge1;
  vec2 edge2;
};

HWY_INLINE UvTriangle plain_uvs(const CornerValues& uvs) {
  const auto at = [&](std::size_t k) { return vec2(uvs.at[k].x, uvs.at[k].y); };
  return {at(0), at(1) - at(0), at(2) - at(0)};
}

HWY_INLINE UvTriangle transformed(const glm::mat3x2& m, const UvTriangle& plain) {
  const auto turned = [&](vec2 uv) {
    return vec2(m[0].x, m[0].y) * uv.x + vec2(m[1].x, m[1].y) * uv.y;
  };
  return {turned(plain.first) + vec2(m[2].x, m[2].y), turned(plain.edge1), turned(plain.edge2)};
}

/// Clamps a coordinate to the range that a triangle has. All three values count from its corner 0.
HWY_INLINE real between_corners(real value, real corner1, real corner2) {
  return min(max(value, min(min(corner1, corner2), 0.0F)), max(max(corner1, corner2), 0.0F));
}

HWY_INLINE bool has_map(const StagedSurface& surface, Slot slot) {
  return surface.maps[static_cast<std::size_t>(slot)] != nullptr;
}

/// Reads a surface's maps at the hits. Most maps have the same size and mapping, so they share one
/// footprint.
class MapReader {
 public:
  /// Starts on a vector of hits. Call it before any other function.
  HWY_INLINE void begin(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                        bool may_stray) {
    may_stray_ = may_stray;
    stage_ = &stage;
    surface_ = &surface;
    hits_ = &hits;
    mappings_ = load_corners(hits, stage.mappings);
    placed_for_ = slot_count;
  }

  /// Returns the fields of Mapping at the triangle's corners.
  [[nodiscard]] HWY_INLINE const CornerValues& mappings() const { return mappings_; }

  [[nodiscard]] HWY_INLINE UvTriangle uvs(Slot slot) const {
    if (surface_->has_plain_uvs) return plain_uvs(mappings_);
    const TextureMap& map = surface_->source->material.map(slot);
    return transformed(
        map.transform,
        plain_uvs(map.uv_set == 0 ? mappings_ : load_corners(*hits_, stage_->second_uvs)));
  }

  [[nodiscard]] HWY_INLINE const MipMaps& mip_maps(Slot slot) const {
    return *surface_->maps[static_cast<std::size_t>(slot)];
  }

  [[nodiscard]] HWY_INLINE bool is_aimed(Slot slot) const {
    return surface_->footprint_of[static_cast<std::size_t>(slot)] == placed_for_;
  }

  // spot() and place() are the first and last steps of aim(). They are public so that a caller can
  // take each step for several readers.

  [[nodiscard]] HWY_INLINE Spot spot(Slot slot) const {
    const UvTriangle uv = uvs(slot);
    const glm::vec2 size = mip_maps(slot).size();
    const glm::vec2 size2 = size * size;
    const vec2 across = uv.edge1 * hits_->weights_across.x + uv.edge2 * hits_->weights_across.y;
    const vec2 down = uv.edge1 * hits_->weights_down.x + uv.edge2 * hits_->weights_down.y;
    vec2 offset = uv.edge1 * hits_->weights.x + uv.edge2 * hits_->weights.y;
    if (may_stray_)
      offset = {between_corners(offset.x, uv.edge1.x, uv.edge2.x),
                between_corners(offset.y, uv.edge1.y, uv.edge2.y)};
    const real across2 = across.x * across.x * size2.x + across.y * across.y * size2.y;
    const real down2 = down.x * down.x * size2.x + down.y * down.y * size2.y;
    const real length2 = max(across2, down2);
    const Mask is_tall = across2 < down2;
    return {uv.first + offset,
            length2,
            {pick(is_tall, down.x, across.x), pick(is_tall, down.y, across.y)},
            slot == Slot::colour
                ? texture_divisions(length2,
                                    (across.x * down.y - across.y * down.x) * (size.x * size.y))
                : 1.0F};
  }

  HWY_INLINE void place(Slot slot, const Spot& where, const TextureLevels& levels) {
    find_texture_footprint(mip_maps(slot), where, levels, footprint_);
    placed_for_ = surface_->footprint_of[static_cast<std::size_t>(slot)];
    if (slot == Slot::colour) colour_spot_ = where;
  }

  /// Prefetches the texels of the common maps that share the current footprint.
  HWY_INLINE void prefetch_maps() const {
    for (const Slot slot : {Slot::colour, Slot::metallic_roughness, Slot::normal}) {
      if (has_map(*surface_, slot) && is_aimed(slot)) prefetch(mip_maps(slot), footprint_);
    }
  }

  HWY_INLINE Texel read(Slot slot) {
    if (!is_aimed(slot)) aim(slot);
    return sample_texture(mip_maps(slot), footprint_);
  }

  /// Does the same as read(), but is not inlined, which keeps the code small.
  HWY_NOINLINE Texel read_rare(Slot slot) { return read(slot); }

  /// Reads an sRGB map, and returns linear light.
  HWY_NOINLINE vec3 read_srgb(Slot slot) {
    if (!is_aimed(slot)) aim(slot);
    return sample_srgb_texture(mip_maps(slot), footprint_).rgb;
  }

  /// Reads the colour map in linear light, and keeps it sharp where it is seen at a slant. The
  /// reader must be aimed at that map.
  [[nodiscard]] HWY_INLINE Texel read_colour_map() const {
    return any(1.0F < colour_spot_.divisions)
               ? read_slanted()
               : sample_srgb_texture(mip_maps(Slot::colour), footprint_);
  }

 private:
  // Filters anisotropically. A few lanes need many taps and most need none, so the taps of all
  // lanes are listed, and read in full vectors.
  [[nodiscard]] HWY_NOINLINE Texel read_slanted() const {
    constexpr std::size_t room = (static_cast<std::size_t>(max_texture_taps) + 1) * lanes;
    const MipMaps& map = mip_maps(Slot::colour);
    const real divisions = colour_spot_.divisions;
    const Mask is_slanted = 1.0F < divisions;
    const real taps = pick(is_slanted, real(hn::Ceil(divisions.v)), 0.0F);
    const real width2 = colour_spot_.width2 / (divisions * divisions);
    std::array<std::array<float, room>, 3> places;
    std::array<std::size_t, room / lanes> starts;
    std::size_t count = 0;
    std::size_t rounds = 0;
    do {
      const auto tap = static_cast<float>(rounds);
      const vec2 uv = colour_spot_.uv + colour_spot_.length * tap_position(tap, taps, divisions);
      starts[rounds] = count;
      append(uv.x.v, tap < taps, &places[0][count]);
      append(uv.y.v, tap < taps, &places[1][count]);
      append(width2.v, tap < taps, &places[2][count]);
      count += hn::CountTrue(df, tap < taps);
    } while (any(static_cast<float>(++rounds) < taps));
    // The spare lanes repeat the last tap, so that they need no other level.
    for (auto& field : places) store(splat(field[count - 1]), &field[count]);

    std::array<std::array<float, room>, 5> found;
    for (std::size_t i = 0; i < count; i += lanes) {
      const Spot spot{{load(&places[0][i]), load(&places[1][i])}, load(&places[2][i])};
      TextureLevels levels;
      find_levels(map, detail_of(spot), levels);
      TextureFootprint footprint;
      find_texture_footprint(map, spot, levels, footprint);
      const Texel texel = sample_srgb_texture(map, footprint);
      const std::array fields{texel.rgb.x, texel.rgb.y, texel.rgb.z, texel.alpha, texel.contrast};
      for (std::size_t k = 0; k < fields.size(); ++k) store(fields[k].v, &found[k][i]);
    }

    std::array<real, 5> sums{0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
    for (std::size_t tap = 0; tap < rounds; ++tap) {
      const Mask has_tap = static_cast<float>(tap) < taps;
      for (std::size_t k = 0; k < sums.size(); ++k)
        sums[k] = sums[k] + real(expanded(load(&found[k][starts[tap]]), has_tap));
    }
    const Texel plain = hn::AllTrue(df, is_slanted) ? Texel{vec3(0.0F), 0.0F, 0.0F}
                                                    : sample_srgb_texture(map, footprint_);
    const real weight = 1.0F / max(taps, 1.0F);
    const auto mean = [&](std::size_t k, real otherwise) {
      return pick(is_slanted, sums[k] * weight, otherwise);
    };
    return {{mean(0, plain.rgb.x), mean(1, plain.rgb.y), mean(2, plain.rgb.z)},
            mean(3, plain.alpha),
            mean(4, plain.contrast)};
  }

  HWY_NOINLINE void aim(Slot slot) {
    const Spot where = spot(slot);
    TextureLevels levels;
    find_levels(mip_maps(slot), detail_of(where), levels);
    place(slot, where, levels);
  }

  CornerValues mappings_;
  TextureFootprint footprint_;
  Spot colour_spot_;
  const Stage* stage_;
  const StagedSurface* surface_;
  const Hits* hits_;
  std::size_t placed_for_;
  bool may_stray_;
};

/// Returns the base colour in linear light.
HWY_INLINE Texel read_colour(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                             const MapReader& maps) {
  const glm::vec4 factor = surface.source->material.colour;
  Texel colour{glm::vec3(factor), factor.a};
  if (has_map(surface, Slot::colour)) {
    Texel texel = maps.read_colour_map();
    if (surface.style.texture < 1) {
      const Rgba8 mean = maps.mip_maps(Slot::colour).mean();
      texel.rgb = mix(SrgbTables::get().decode(mean), texel.rgb, surface.style.texture);
    }
    colour = {colour.rgb * texel.rgb, colour.alpha * texel.alpha, texel.contrast};
  }
  if (surface.has_colours && surface.pass == Pass::balls) {
    colour.rgb = colour.rgb * max(hits.colour, vec3(0.0F));
  } else if (surface.has_colours) {
    const CornerValues colours = load_corners(hits, stage.colours);
    colour = {colour.rgb * max(interpolate_xyz(hits, colours), vec3(0.0F)),
              colour.alpha * saturate(interpolate_w(hits, colours)), colour.contrast};
  }
  return colour;
}

/// Returns the alpha alone, and reads the colour map at one point. Cut-outs test every sample.
HWY_INLINE real read_alpha(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                           MapReader& maps) {
  real alpha = surface.source->material.colour.a;
  if (has_map(surface, Slot::colour)) alpha = alpha * maps.read(Slot::colour).alpha;
  return surface.has_colours
             ? alpha * saturate(interpolate_w(hits, load_corners(hits, stage.colours)))
             : alpha;
}

/// Holds the direction along the surface in which u grows.
struct Tangent {
  vec3 direction;
  real handedness;
};

HWY_INLINE Tangent find_tangent(const StagedSurface& surface, const Hits& hits,
                                const MapReader& maps) {
  vec3 tangent;
  real handedness;
  if (surface.has_tangents) {
    const auto& at = maps.mappings().at;
    tangent = interpolate(hits.weights, unpack_normals(at[0].z), unpack_normals(at[1].z),
                          unpack_normals(at[2].z));
    handedness = at[0].w;
  } else {
    // The tangent comes from the triangle. A normal map's green points up the picture, against v.
    const UvTriangle uv = maps.uvs(Slot::normal);
    handedness = pick(uv.edge1.x * uv.edge2.y < uv.edge2.x * uv.edge1.y, 1.0F, -1.0F);
    tangent = (hits.edge2 * uv.edge1.y - hits.edge1 * uv.edge2.y) * handedness;
  }
  return {normalize(tangent - hits.normal * dot(tangent, hits.normal)), handedness};
}

/// Returns the normal that a texel of the normal map gives. It is not of unit length.
HWY_INLINE vec3 mapped_normal(const StagedSurface& surface, const Hits& hits,
                              const Tangent& tangent, const vec3& texel) {
  const vec3 local = texel * 2.0F - vec3(1.0F);
  const float depth = surface.source->material.normal_scale * (1 + surface.style.bump);
  return tangent.direction * (local.x * hits.side * depth) +
         cross(hits.normal, tangent.direction) * (local.y * tangent.handedness * depth) +
         hits.normal * local.z;
}

HWY_INLINE bool same_map(const StagedSurface& surface, Slot a, Slot b) {
  const auto i = static_cast<std::size_t>(a);
  const auto j = static_cast<std::size_t>(b);
  return surface.maps[i] == surface.maps[j] && surface.footprint_of[i] == surface.footprint_of[j];
}

HWY_INLINE ExtraInputs extras_of(const Material& material) {
  return {material.emissive,
          material.specular,
          material.sheen,
          material.transmission,
          material.clearcoat,
          1.0F,
          1.0F,
          material.iridescence};
}

HWY_INLINE void read_extras(const StagedSurface& surface, MapReader& maps, ExtraInputs& extras) {
  extras = extras_of(surface.source->material);
  for (const auto& [slot, value] :
       {std::pair{Slot::emissive, &extras.emissive}, std::pair{Slot::specular, &extras.specular},
        std::pair{Slot::sheen, &extras.sheen}}) {
    if (has_map(surface, slot)) *value = *value * maps.read_srgb(slot);
  }
  for (const auto& [slot, value] : {std::pair{Slot::transmission, &extras.transmission},
                                    std::pair{Slot::clearcoat, &extras.clearcoat},
                                    std::pair{Slot::iridescence, &extras.iridescence}}) {
    if (has_map(surface, slot)) *value = *value * maps.read_rare(slot).rgb.x;
  }
  for (const auto& [slot, value] : {std::pair{Slot::thickness, &extras.thickness},
                                    std::pair{Slot::film_thickness, &extras.film_thickness}}) {
    if (has_map(surface, slot)) *value = maps.read_rare(slot).rgb.y;
  }
}

/// Returns Hits::stretch, before any normal map has tilted the normal.
HWY_INLINE vec3 read_stretch(const StagedSurface& surface, const Hits& hits, MapReader& maps) {
  const Material& material = surface.source->material;
  const vec3 texel = has_map(surface, Slot::anisotropy) ? maps.read_rare(Slot::anisotropy).rgb
                                                        : vec3(1.0F, 0.5F, 1.0F);
  const float angle = glm::radians(material.anisotropy_angle);
  const vec2 local = vec2(glm::vec2(std::cos(angle), std::sin(angle))) * (texel.x - 0.5F) +
                     vec2(glm::vec2(-std::sin(angle), std::cos(angle))) * (texel.y - 0.5F);
  const Tangent tangent = find_tangent(surface, hits, maps);
  return stretch_of(hits.normal, tangent.direction * hits.side,
                    cross(hits.normal, tangent.direction) * tangent.handedness, local,
                    texel.z * material.anisotropy);
}

/// Reads the roughness, metalness and occlusion maps, which are often packed into one texture.
HWY_INLINE void read_packed(const StagedSurface& surface, MapReader& maps, MaterialInputs& inputs,
                            Hits& hits) {
  const Material& material = surface.source->material;
  vec3 packed = has_map(surface, Slot::metallic_roughness) ? maps.read(Slot::metallic_roughness).rgb
                                                           : vec3(1.0F);
  inputs.roughness = packed.y * material.roughness;
  inputs.metallic = packed.z * material.metallic;
  if (!has_map(surface, Slot::occlusion)) return;
  if (!same_map(surface, Slot::occlusion, Slot::metallic_roughness))
    packed = maps.read_rare(Slot::occlusion).rgb;
  hits.occlusion = mix(1.0F, packed.x, material.occlusion_strength);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
