// A material's factors, times its textures and vertex colours, at the hits.
#if defined(EPIPOLE_RENDER_CPU_MATERIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_MATERIAL_INL_H
#undef EPIPOLE_RENDER_CPU_MATERIAL_INL_H
#else
#define EPIPOLE_RENDER_CPU_MATERIAL_INL_H
#endif

#include "render/cpu/hits-inl.h"
#include "render/cpu/sampling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

struct MaterialPoint {
  vec3 colour;
  real alpha;
  vec3 emissive;
  vec3 specular;
  vec3 sheen;
  real metallic;
  real roughness;
  real occlusion;
  real transmission;
  real clearcoat;
  /// On the side that is seen.
  vec3 normal;
};

/// One map's coordinates: at corner 0, and from there to the other two corners.
struct UvTriangle {
  vec2 first;
  vec2 edge1;
  vec2 edge2;
};

HWY_INLINE UvTriangle map_uvs(const CornerValues& uvs, const TextureMap& map) {
  std::array<vec2, 3> at;
  for (std::size_t k = 0; k < 3; ++k) {
    const Fields& corner = uvs.at[k];
    const vec2 uv = map.uv_set == 0 ? vec2(corner.x, corner.y) : vec2(corner.z, corner.w);
    const glm::mat3x2& m = map.transform;
    at[k] = vec2(uv.x * m[0].x + uv.y * m[1].x + m[2].x, uv.x * m[0].y + uv.y * m[1].y + m[2].y);
  }
  return {at[0], at[1] - at[0], at[2] - at[0]};
}

HWY_INLINE bool has_map(const StagedSurface& surface, Slot slot) {
  return surface.atlases[static_cast<std::size_t>(slot)] != nullptr;
}

template <bool WithAlpha = false>
HWY_NOINLINE Texel read_map(const StagedSurface& surface, Slot slot, const Hits& hits,
                            const CornerValues& uvs) {
  const Atlas& atlas = *surface.atlases[static_cast<std::size_t>(slot)];
  const UvTriangle uv = map_uvs(uvs, surface.source->material.map(slot));
  const glm::vec2 size = atlas.size;
  const vec2 across = uv.edge1 * hits.weights_across.x + uv.edge2 * hits.weights_across.y;
  const vec2 down = uv.edge1 * hits.weights_down.x + uv.edge2 * hits.weights_down.y;
  const real footprint2 =
      max(across.x * across.x * (size.x * size.x) + across.y * across.y * (size.y * size.y),
          down.x * down.x * (size.x * size.x) + down.y * down.y * (size.y * size.y));
  return sample_texture<WithAlpha>(atlas, *surface.source->textures[static_cast<std::size_t>(slot)],
                                   uv.first + uv.edge1 * hits.weights.x + uv.edge2 * hits.weights.y,
                                   footprint2);
}

HWY_INLINE vec3 linear_rgb(const Texel& texel) {
  return {decode_srgb(texel.rgb.x), decode_srgb(texel.rgb.y), decode_srgb(texel.rgb.z)};
}

/// The base colour in linear light. `uvs` is read only if the surface is textured.
HWY_INLINE Texel read_colour(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                             const CornerValues& uvs) {
  const glm::vec4 factor = surface.source->material.colour;
  Texel colour{glm::vec3(factor), factor.a};
  if (has_map(surface, Slot::colour)) {
    const Texel texel = surface.pass == Pass::opaque
                            ? read_map(surface, Slot::colour, hits, uvs)
                            : read_map<true>(surface, Slot::colour, hits, uvs);
    colour = {colour.rgb * linear_rgb(texel), colour.alpha * texel.alpha};
  }
  if (surface.has_colours) {
    const CornerValues colours = load_corners(hits, stage.colours);
    colour = {colour.rgb * max(interpolate_xyz(hits, colours), vec3(0.0F)),
              colour.alpha * saturate(interpolate_w(hits, colours))};
  }
  return colour;
}

HWY_INLINE vec3 read_normal(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                            const CornerValues& uvs) {
  const Material& material = surface.source->material;
  vec3 tangent;
  real handedness;
  if (surface.has_tangents) {
    const CornerValues tangents = load_corners(hits, stage.tangents);
    tangent = interpolate_xyz(hits, tangents);
    handedness = pick(real(tangents.at[0].w) < 0.0F, -1.0F, 1.0F);
  } else {
    // The way that u grows on this triangle. Green points up the picture, against v.
    const UvTriangle uv = map_uvs(uvs, material.map(Slot::normal));
    handedness = pick(uv.edge1.x * uv.edge2.y < uv.edge2.x * uv.edge1.y, 1.0F, -1.0F);
    tangent = (hits.edge2 * uv.edge1.y - hits.edge1 * uv.edge2.y) * handedness;
  }
  tangent = normalize(tangent - hits.normal * dot(tangent, hits.normal));
  const vec3 bitangent = cross(hits.normal, tangent) * handedness;
  const vec3 local = read_map(surface, Slot::normal, hits, uvs).rgb * 2.0F - vec3(1.0F);
  return normalize((tangent * local.x + bitangent * local.y) * material.normal_scale +
                   hits.normal * local.z);
}

HWY_INLINE bool same_map(const StagedSurface& surface, Slot a, Slot b) {
  const Material& material = surface.source->material;
  return surface.atlases[static_cast<std::size_t>(a)] ==
             surface.atlases[static_cast<std::size_t>(b)] &&
         material.map(a).uv_set == material.map(b).uv_set &&
         material.map(a).transform == material.map(b).transform;
}

HWY_INLINE void apply_maps(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                           const CornerValues& uvs, MaterialPoint& point) {
  vec3 packed(1.0F);
  if (has_map(surface, Slot::metallic_roughness)) {
    packed = read_map(surface, Slot::metallic_roughness, hits, uvs).rgb;
    point.roughness = point.roughness * packed.y;
    point.metallic = point.metallic * packed.z;
  }
  if (has_map(surface, Slot::occlusion)) {
    if (!same_map(surface, Slot::occlusion, Slot::metallic_roughness)) {
      packed = read_map(surface, Slot::occlusion, hits, uvs).rgb;
    }
    point.occlusion = mix(1.0F, packed.x, surface.source->material.occlusion_strength);
  }
  if (has_map(surface, Slot::normal)) point.normal = read_normal(stage, surface, hits, uvs) * hits.side;
  for (const auto& [slot, value] : {std::pair{Slot::emissive, &point.emissive},
                                    std::pair{Slot::specular, &point.specular},
                                    std::pair{Slot::sheen, &point.sheen}}) {
    if (has_map(surface, slot)) *value = *value * linear_rgb(read_map(surface, slot, hits, uvs));
  }
  for (const auto& [slot, value] : {std::pair{Slot::transmission, &point.transmission},
                                    std::pair{Slot::clearcoat, &point.clearcoat}}) {
    if (has_map(surface, slot)) *value = *value * read_map(surface, slot, hits, uvs).rgb.x;
  }
}

HWY_INLINE void read_material(const Stage& stage, const StagedSurface& surface, const Hits& hits,
                              MaterialPoint& point) {
  const Material& material = surface.source->material;
  CornerValues uvs;
  if (surface.textured) uvs = load_corners(hits, stage.uvs);
  const Texel colour = read_colour(stage, surface, hits, uvs);
  point = {colour.rgb,
           colour.alpha,
           material.emissive,
           material.specular,
           material.sheen,
           material.metallic,
           material.roughness,
           1.0F,
           material.transmission,
           material.clearcoat,
           hits.normal * hits.side};
  if (surface.textured) apply_maps(stage, surface, hits, uvs, point);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
