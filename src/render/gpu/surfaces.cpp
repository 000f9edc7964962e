#include "render/gpu/surfaces.h"

#include <fmt/format.h>
#include "render/shading/constants.h"

namespace epipole::gpu {
namespace {

void set_cues(const Style& style, const DrawStyle& look, Program& program) {
  program.set("exposure", style.exposure);
  program.set("tone_mapping", style.tone_mapping);
  program.set("atmosphere", glm::vec2(style.range.near, style.range.per_depth()));
  program.set("distant_colour", style.distant_colour());
  program.set("ceiling", style.ceiling());
  for (const auto& [name, strength] : {std::pair{"texture_strength", look.texture},
                                       {"bump_strength", look.bump},
                                       {"sky_strength", look.occlusion},
                                       {"gooch_strength", look.gooch},
                                       {"fog_strength", look.fog},
                                       {"exponential_fog_strength", look.exponential_fog},
                                       {"proximity_strength", look.proximity}}) {
    program.set(name, strength);
  }
}

}  // namespace

void Surfaces::upload_lights(const staging::Stage& stage) {
  std::vector<glm::vec4> records;
  first_lights_.assign(1, 0);
  for (const staging::LightSet& set : stage.light_sets) {
    for (const staging::StagedLight& light : set.lights) {
      const int flags = (light.shadowed ? 1 : 0) + (light.kind == LightKind::directional ? 0 : 2) +
                        (light.occluded ? 4 : 0) + 8 * (light.cube_map + 1);
      records.insert(records.end(), {{light.towards, flags},
                                     {light.position, light.inverse_range2},
                                     {light.diffuse, light.spot_scale},
                                     {light.specular, light.spot_offset}});
    }
    first_lights_.push_back(static_cast<int>(records.size() / 4));
  }
  lights_.set(std::move(records));
}

Program& Surfaces::variant(const staging::Stage& stage, const staging::StagedSurface& surface,
                           Route route) {
  const Material& material = surface.source->material;
  int maps = 0;
  for (std::size_t slot = 0; slot < slot_count; ++slot)
    maps |= surface.maps[slot] == nullptr ? 0 : 1 << slot;
  constexpr std::array names{"MAPS",           "SHADING", "ALPHA_MODE",   "SEE_THROUGH",
                             "TANGENTS",       "SKY",     "CLEARCOAT",    "FLOOR",
                             "COLOUR_CUES",    "SHADOW",  "ENVIRONMENT",  "COLOURS",
                             "DOUBLE_FRUSTUM", "SLICED",  "BALLS",        "BUMPS",
                             "ANISOTROPY",     "FILM",    "LAMP_SHADOWS", "FAR"};
  std::array<int, names.size()> values{maps, static_cast<int>(material.shading),
                                       static_cast<int>(material.alpha_mode)};
  std::ranges::copy(
      std::array{surface.pass == staging::Pass::see_through, surface.has_tangents, surface.has_sky,
                 material.clearcoat > 0, surface.style.is_floor, surface.style.changes_colour(),
                 stage.style->shadow != nullptr, stage.environment != nullptr, surface.has_colours,
                 route == Route::double_frusta, route == Route::slices,
                 surface.pass == staging::Pass::balls, surface.has_bumps, surface.is_anisotropic,
                 material.iridescence > 0, stage.style->lamp_shadows != nullptr,
                 route == Route::far_views},
      values.begin() + 3);
  if (const auto found = programs_.find(values); found != programs_.end()) return found->second;
  std::string defines;
  for (std::size_t i = 0; i < names.size(); ++i)
    defines += fmt::format("#define {} {}\n", names[i], values[i]);
  Program program =
      surface.pass == staging::Pass::balls
          ? Program({"focal_plane.glsl", "corner.glsl", "ball.vert"},
                    {"focal_plane.glsl", "ball.glsl", "material.glsl", "lighting.glsl",
                     "shade.glsl", "ball.frag"},
                    defines)
      : route == Route::slices
          ? Program({"focal_plane.glsl", "corner.glsl", "mesh.glsl", "hit.glsl", "material.glsl",
                     "lighting.glsl", "shade.glsl", "direct.glsl", "surface.comp"},
                    defines)
          : Program({"focal_plane.glsl", "corner.glsl", "surface.vert"},
                    {"focal_plane.glsl", "varyings.glsl", "material.glsl", "lighting.glsl",
                     "shade.glsl", "surface.frag"},
                    defines);
  return programs_.emplace(values, std::move(program)).first->second;
}

void Surfaces::set_material(const staging::StagedSurface& surface, Program& program) {
  const Material& material = surface.source->material;
  const float contrast = (material.refractive_index - 1) / (material.refractive_index + 1);
  program.set("factors.colour", material.colour);
  program.set("factors.emissive", material.emissive);
  program.set("factors.specular", material.specular);
  program.set("factors.sheen", material.sheen);
  program.set("ambient_colour", material.ambient);
  program.set("absorbance", surface.absorbance);
  program.set("film_thicknesses", material.film_thickness);
  for (const auto& [name, value] : {std::pair{"factors.metallic", material.metallic},
                                    {"factors.roughness", material.roughness},
                                    {"factors.transmission", material.transmission},
                                    {"factors.clearcoat", material.clearcoat},
                                    {"factors.iridescence", material.iridescence},
                                    {"film_refractive_index", material.film_refractive_index},
                                    {"anisotropy", material.anisotropy},
                                    {"anisotropy_angle", glm::radians(material.anisotropy_angle)},
                                    {"rim", surface.rim},
                                    {"dielectric", contrast * contrast},
                                    {"clearcoat_roughness", material.clearcoat_roughness},
                                    {"sheen_roughness", material.sheen_roughness},
                                    {"shininess", material.shininess},
                                    {"alpha_cutoff", material.alpha_cutoff},
                                    {"normal_scale", material.normal_scale},
                                    {"occlusion_strength", material.occlusion_strength}}) {
    program.set(name, value);
  }
  // Tangents follow the normal map's coordinates, even without that map.
  program.set("maps[2].transform", material.map(Slot::normal).transform);
  program.set("maps[2].second_uvs", false);
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (surface.maps[slot] == nullptr) continue;
    program.bind(
        fmt::format("map_{}", slot),
        uploads_.texture(surface.source->textures[slot],
                         texel_kind(material, static_cast<Slot>(slot)), *surface.maps[slot]));
    program.set(fmt::format("maps[{}].transform", slot), material.maps[slot].transform);
    program.set(fmt::format("maps[{}].second_uvs", slot), material.maps[slot].uv_set == 1);
  }
}

void Surfaces::set_light(const staging::Stage& stage, std::size_t light_set, Program& program) {
  const Style& style = *stage.style;
  program.set("lights", lights_);
  program.set("light_range", glm::ivec2(first_lights_[light_set], first_lights_[light_set + 1]));
  program.set("ambient_light", stage.light_sets[light_set].ambient);
  program.set("key_direction", stage.key_direction);
  if (const FilteredEnvironment* environment = stage.environment) {
    std::array irradiance = environment->irradiance;
    for (glm::vec3& term : irradiance)
      term *= style.lights_stand_for_environment ? 0 : style.environment->intensity;
    program.set("irradiance", irradiance);
    program.set("environment_from_focal", stage.environment_from_focal);
    program.set("reflection_scale", environment->scale * style.environment->intensity);
    program.bind("reflections", uploads_.reflections(style.environment, environment->reflections));
  }
  program.set("shadow_strength", style.shadow_strength);
  program.set("ambient_loss", style.lights_stand_for_environment ? 0 : shadow_ambient_loss);
  if (style.lamp_shadows) {
    program.set("lamp_shadows", shadows_.lamps());
    program.set("side_texels", style.lamp_shadows->deferred[0]->rig.view_size.x);
    program.set("world_from_focal", stage.world_from_focal);
    program.set("metres_in_unit", stage.metres_in_unit);
  }
  if (!style.shadow) return;
  program.set("shadow_map", shadows_.key());
  program.set("shadow_from_focal", stage.shadow_from_focal);
  program.set("shadow_perspective", style.shadow->focal_plane.perspective);
}

Program& Surfaces::use(const staging::Stage& stage, const staging::StagedSurface& surface,
                       Route route) {
  Program& program = variant(stage, surface, route);
  program.use();
  set_material(surface, program);
  set_light(stage, surface.light_set, program);
  set_cues(*stage.style, surface.style, program);
  return program;
}

}  // namespace epipole::gpu
