#include <algorithm>
#include <map>
#include <optional>

#include "render/common/staging.h"
#include "scene/geometry/geometry.h"

namespace epipole::staging {
namespace {

// Returns a blended draw's alpha if that is the same everywhere.
std::optional<float> even_alpha_of(const Draw& draw) {
  const Material& material = draw.surface->material;
  if (material.alpha_mode != AlphaMode::blend || draw.surface->texture(Slot::colour) != nullptr ||
      !draw.mesh->colours.empty())
    return std::nullopt;
  return material.colour.a;
}

// `min_alpha` is set if only depth is drawn.
Pass pass_of(const Draw& draw, std::optional<float> min_alpha) {
  if (is_drawn_as_balls(*draw.mesh)) return Pass::balls;
  if (min_alpha && even_alpha_of(draw) >= min_alpha) return Pass::opaque;
  const Material& material = draw.surface->material;
  const bool glass = material.shading == Shading::metallic_roughness && material.transmission > 0;
  if (glass || material.alpha_mode == AlphaMode::blend) return Pass::see_through;
  return material.alpha_mode == AlphaMode::mask ? Pass::masked : Pass::opaque;
}

int cube_map_of(const Light& light, const Style& style) {
  if (!style.lamp_shadows || light.kind == LightKind::directional) return -1;
  const std::vector<glm::dvec3>& lamps = style.lamp_shadows->positions;
  const auto found = std::ranges::find(lamps, light.position);
  return found == lamps.end() ? -1 : static_cast<int>(found - lamps.begin());
}

void add_light(const Light& light, double scale, const FocalPlane& focal_plane, const Style& style,
               LightSet& set) {
  const Light& key = style.key;
  set.ambient += light.ambient * static_cast<float>(scale);
  const double unit2 = focal_plane.half_height * focal_plane.half_height;
  const double strength =
      light.intensity * scale / (light.kind == LightKind::directional ? 1 : unit2);
  if (strength == 0) return;
  const glm::vec3 diffuse = light.colour * static_cast<float>(std::min(strength, 1e20));
  const float outer = std::cos(glm::radians(light.outer_angle));
  const float ramp = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-3F);
  const bool spot = light.kind == LightKind::spot;
  set.lights.push_back(
      {.kind = light.kind,
       .towards = light.kind == LightKind::point
                      ? glm::dvec3(0)
                      : -glm::normalize(glm::transpose(focal_plane.axes) * light.direction),
       .position = transform_point(focal_plane.focal_from_world(), light.position),
       .diffuse = diffuse,
       .specular = diffuse * light.specular,
       .inverse_range2 =
           light.range > 0 ? static_cast<float>(unit2 / (light.range * light.range)) : 0,
       .spot_scale = spot ? ramp : 0,
       .spot_offset = spot ? -outer * ramp : 1,
       .highlights = diffuse * light.specular != glm::vec3(0),
       .shadowed = light.kind == key.kind && light.direction == key.direction &&
                   light.position == key.position,
       .cube_map = cube_map_of(light, style)});
}

LightSet stage_lights(const std::vector<Light>& lights, const FocalPlane& focal_plane,
                      const Style& style) {
  LightSet set;
  for (const Light& light : style.lights) add_light(light, 1, focal_plane, style, set);
  for (const Light& light : lights)
    add_light(light, style.scene_light_scale, focal_plane, style, set);
  for (StagedLight& light : set.lights)
    light.occluded = style.lights_stand_for_environment && !(light.shadowed && style.shadow);
  return set;
}

std::array<glm::vec3, 9> irradiance_in_focal(const Stage& stage) {
  std::array<glm::vec3, 9> terms{};
  const auto& c = stage.environment->irradiance;
  const glm::mat3 turn = stage.environment_from_focal;
  for (int k = 0; k < 3; ++k) {
    // A channel is a constant + linear . n + n . square n, and z^2 is 1 - x^2 - y^2.
    const glm::vec3 linear = glm::vec3(c[1][k], c[2][k], c[3][k]) * turn;
    const glm::mat3 square =
        glm::transpose(turn) *
        glm::mat3(c[7][k], c[4][k], c[6][k], 0, -c[7][k], c[5][k], 0, 0, 3 * c[8][k]) * turn;
    const std::array channel{c[0][k] - c[8][k] + square[2][2],
                             linear.x,
                             linear.y,
                             linear.z,
                             square[0][1] + square[1][0],
                             square[1][2] + square[2][1],
                             square[0][2] + square[2][0],
                             square[0][0] - square[2][2],
                             square[1][1] - square[2][2]};
    for (std::size_t i = 0; i < terms.size(); ++i)
      terms[i][k] = channel[i] * stage.style->environment->intensity;
  }
  return terms;
}

void find_needs(const Stage& stage, StagedSurface& surface) {
  surface.has_near_lights = std::ranges::any_of(
      stage.light_sets[surface.light_set].lights,
      [](const StagedLight& light) { return light.kind != LightKind::directional; });
  surface.needs_place = surface.textured || surface.has_colours || surface.has_sky ||
                        surface.has_bumps || surface.style.changes_colour() ||
                        surface.source->material.clearcoat > 0 || stage.style->shadow != nullptr ||
                        surface.has_near_lights;
  // The material cache has no room for the inputs of a film or of anisotropy.
  surface.shares_cells = surface.pass != Pass::balls && surface.textured &&
                         surface.has_smooth_texels() && !surface.is_anisotropic &&
                         surface.source->material.iridescence == 0;
}

auto sampling_of(const Surface& surface, std::size_t slot) {
  const TextureMap& map = surface.material.maps[slot];
  const Texture& texture = *surface.textures[slot];
  return std::tuple(map.uv_set, map.transform, texture.image.size(), texture.wrap_u, texture.wrap_v,
                    texture.smooth);
}

// Returns the metres that light goes through a draw's glass, or 0 if the glass absorbs nothing.
float absorbing_thickness(const Draw& draw) {
  const Material& material = draw.surface->material;
  if (material.attenuation_distance == 0 || material.thickness == 0) return 0;
  const double scale = std::cbrt(std::abs(glm::determinant(glm::dmat3(draw.world_from_mesh))));
  return static_cast<float>(std::min(material.thickness * scale, 1e20));
}

void stage_glass(const Draw& draw, StagedSurface& surface) {
  const Material& material = draw.surface->material;
  if (material.transmission == 0) return;
  surface.rim = material.thickness > 0 ? 1 : 0.5F;
  if (const float metres = absorbing_thickness(draw); metres > 0) {
    surface.absorbance = -glm::log(glm::clamp(material.attenuation_colour, 1e-6F, 1.0F)) *
                         std::min(metres / material.attenuation_distance, 1e6F);
  }
}

StagedSurface stage_surface(const Draw& draw, Pass pass, std::size_t light_set,
                            const DrawStyle& style, ResourceCache& cache) {
  const Surface& source = *draw.surface;
  StagedSurface surface{&source, light_set, pass};
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (!source.textures[slot] || surface.pass == Pass::balls) continue;
    surface.maps[slot] = &cache.mip_maps(source.textures[slot],
                                         texel_kind(source.material, static_cast<Slot>(slot)));
    surface.textured = true;
    surface.has_rare_maps |= static_cast<Slot>(slot) >= Slot::emissive;
    const TextureMap& map = source.material.maps[slot];
    surface.has_second_uvs |= map.uv_set == 1;
    surface.has_plain_uvs &= map.uv_set == 0 && map.transform == TextureMap{}.transform;
    std::uint8_t& first = surface.footprint_of[slot];
    while (!source.textures[first] || sampling_of(source, first) != sampling_of(source, slot))
      ++first;
  }
  surface.is_anisotropic = source.material.anisotropy > 0 && surface.pass != Pass::balls;
  surface.textured |= surface.is_anisotropic;
  const bool has_normal_map = surface.maps[static_cast<std::size_t>(Slot::normal)] != nullptr;
  surface.has_tangents = (has_normal_map || surface.is_anisotropic) && !draw.mesh->tangents.empty();
  surface.has_colours = !draw.mesh->colours.empty();
  surface.has_normals = !draw.mesh->normals.empty();
  surface.has_sheen = source.material.sheen != glm::vec3(0);
  surface.style = style;
  surface.has_sky = style.sky_visibility != nullptr;
  surface.has_bumps = style.bump > 0 && !has_normal_map;
  stage_glass(draw, surface);
  if (const auto alpha = even_alpha_of(draw)) {
    surface.most_alpha = *alpha;
    if (source.material.transmission == 0) surface.most_through = 1 - *alpha;
  }
  return surface;
}

}  // namespace

std::vector<std::uint32_t> stage_surfaces(const Frame& frame, const FocalPlane& focal_plane,
                                          const Style& style, bool is_shaded, ResourceCache& cache,
                                          Stage& stage) {
  stage.style = &style;
  stage.is_shaded = is_shaded;
  stage.environment = nullptr;
  if (style.environment) {
    stage.environment = &cache.filtered(style.environment);
    stage.environment_from_focal =
        turn_about_y(-style.environment->rotation - style.environment_turn) * focal_plane.axes;
  }
  stage.irradiance = {};
  if (style.environment && !style.lights_stand_for_environment)
    stage.irradiance = irradiance_in_focal(stage);

  const glm::dvec3 towards_key = style.key.kind == LightKind::directional
                                     ? -style.key.direction
                                     : style.key.position - focal_plane.centre;
  stage.key_direction =
      glm::transpose(focal_plane.axes) * towards_key / std::max(glm::length(towards_key), 1e-300);
  if (style.shadow != nullptr) {
    stage.shadow_from_focal =
        style.shadow->focal_plane.focal_from_world() * glm::inverse(focal_plane.focal_from_world());
  }

  stage.world_from_focal = focal_plane.axes;
  stage.metres_in_unit = static_cast<float>(focal_plane.half_height);
  stage.surfaces.clear();
  stage.light_sets.clear();
  std::unordered_map<const std::vector<Light>*, std::size_t> light_sets;
  std::map<std::tuple<const Surface*, std::size_t, Pass, bool, bool, bool, float, DrawStyle>,
           std::size_t>
      surfaces;
  std::vector<std::uint32_t> surface_of_draw(frame.draws.size());
  const auto min_alpha = is_shaded ? std::nullopt : std::optional(style.min_alpha);
  for (const Pass pass : {Pass::opaque, Pass::masked, Pass::see_through, Pass::balls}) {
    for (std::size_t i = 0; i < frame.draws.size(); ++i) {
      const Draw& draw = frame.draws[i];
      if (pass_of(draw, min_alpha) != pass) continue;
      const auto [lights, new_lights] =
          light_sets.try_emplace(draw.lights.get(), light_sets.size());
      if (new_lights) stage.light_sets.push_back(stage_lights(*draw.lights, focal_plane, style));
      const DrawStyle look = style.of_draw(i);
      const auto [surface, new_surface] =
          surfaces.try_emplace({draw.surface.get(), lights->second, pass,
                                draw.mesh->normals.empty(), draw.mesh->tangents.empty(),
                                draw.mesh->colours.empty(), absorbing_thickness(draw), look},
                               surfaces.size());
      if (new_surface)
        stage.surfaces.push_back(stage_surface(draw, pass, lights->second, look, cache));
      surface_of_draw[i] = static_cast<std::uint32_t>(surface->second);
    }
  }
  for (StagedSurface& surface : stage.surfaces) find_needs(stage, surface);
  return surface_of_draw;
}

}  // namespace epipole::staging
