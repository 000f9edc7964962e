#include "io/gltf/materials.h"

#include <algorithm>

#include "scene/validate.h"

namespace epipole::gltf {
namespace {

// Exporters often stray a little outside the ranges that the specification sets.
float unit(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

glm::vec4 colour_of(const std::vector<double>& values, glm::vec4 colour) {
  for (int k = 0; k < std::min(4, static_cast<int>(values.size())); ++k) {
    colour[k] = k == 3 ? unit(values[k]) : std::max(static_cast<float>(values[k]), 0.0F);
  }
  return colour;
}

glm::vec4 colour_of(const Json& object, const char* key, float fallback) {
  return colour_of(object.value(key, std::vector<double>{}), glm::vec4(fallback));
}

template <class Info>
Json to_texture_info(const Info& info) {
  if (info.index < 0) return {};
  return {{"index", info.index},
          {"texCoord", info.texCoord},
          {"extensions",
           {{"KHR_texture_transform", extension(info.extensions, "KHR_texture_transform")}}}};
}

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

// The transform scales, then rotates, then offsets. The rotation is counter-clockwise as seen, with
// v down.
glm::mat3x2 matrix_of(const Json& transform) {
  const auto offset = transform.value("offset", std::array{0.0F, 0.0F});
  const auto scale = transform.value("scale", std::array{1.0F, 1.0F});
  const float c = std::cos(transform.value("rotation", 0.0F));
  const float s = std::sin(transform.value("rotation", 0.0F));
  return {c * scale[0], -s * scale[0], s * scale[1], c * scale[1], offset[0], offset[1]};
}

}  // namespace

void MaterialReader::warn_once(const std::string& message) {
  if (warned_.insert(message).second) report(warn_, "{}", message);
}

Handle<Texture> MaterialReader::read_texture(int index) {
  const tinygltf::Model& model = document_.model();
  const tinygltf::Texture& texture = item(model.textures, index, "texture");
  const int image =
      extension(texture.extensions, "EXT_texture_webp").value("source", texture.source);
  if (image < 0) {
    if (texture.extensions.contains("KHR_texture_basisu")) fail("{}", ktx2_advice);
    warn_once(fmt::format("texture {} is left out: it has no picture in a known format", index));
    return {};
  }
  Texture sampling;
  if (texture.sampler >= 0) {
    const tinygltf::Sampler& sampler = item(model.samplers, texture.sampler, "sampler");
    sampling = {.wrap_u = wrap_of(sampler.wrapS),
                .wrap_v = wrap_of(sampler.wrapT),
                .smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST};
  }
  return textures_.request(
      {document_.image_name(image), [&] { return document_.image_bytes(image); }, sampling});
}

void MaterialReader::read_map(const Json& info, Slot slot, Material& material, Entry& entry) {
  if (info.is_null()) return;
  const Json transform =
      info.value("/extensions/KHR_texture_transform"_json_pointer, Json::object());
  const int set = transform.value("texCoord", info.value("texCoord", 0));
  const auto place = std::ranges::find(entry.uv_sets, set) - entry.uv_sets.begin();
  if (place == 2) {
    warn_once("a map on a material's third set of texture coordinates is left out");
    return;
  }
  if (place == std::ssize(entry.uv_sets)) entry.uv_sets.push_back(set);
  material.map(slot) = {read_texture(info.at("index")), static_cast<int>(place),
                        matrix_of(transform)};
}

void MaterialReader::read_core(const tinygltf::Material& source, Material& material, Entry& entry) {
  material.emissive = colour_of(source.emissiveFactor, glm::vec4(0)) *
                      extension(source.extensions, "KHR_materials_emissive_strength")
                          .value("emissiveStrength", 1.0F);
  if (source.alphaMode == "MASK") material.alpha_mode = AlphaMode::mask;
  if (source.alphaMode == "BLEND") material.alpha_mode = AlphaMode::blend;
  material.alpha_cutoff = static_cast<float>(source.alphaCutoff);
  material.two_sided = source.doubleSided;
  material.normal_scale = static_cast<float>(source.normalTexture.scale);
  material.occlusion_strength = unit(source.occlusionTexture.strength);

  if (source.extensions.contains("KHR_materials_pbrSpecularGlossiness")) {
    read_specular_glossiness(extension(source.extensions, "KHR_materials_pbrSpecularGlossiness"),
                             material, entry);
  } else {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    material.colour = colour_of(pbr.baseColorFactor, glm::vec4(1));
    material.metallic = unit(pbr.metallicFactor);
    material.roughness = unit(pbr.roughnessFactor);
    read_map(to_texture_info(pbr.baseColorTexture), Slot::colour, material, entry);
    read_map(to_texture_info(pbr.metallicRoughnessTexture), Slot::metallic_roughness, material,
             entry);
  }
  read_map(to_texture_info(source.normalTexture), Slot::normal, material, entry);
  read_map(to_texture_info(source.occlusionTexture), Slot::occlusion, material, entry);
  read_map(to_texture_info(source.emissiveTexture), Slot::emissive, material, entry);
}

// Such a material reflects as a non-metal does whose reflectance is scaled up from its usual 4%.
void MaterialReader::read_specular_glossiness(const Json& source, Material& material,
                                              Entry& entry) {
  const float glossiness = unit(source.value("glossinessFactor", 1.0));
  material.colour = colour_of(source, "diffuseFactor", 1);
  material.specular = colour_of(source, "specularFactor", 1) / 0.04F;
  material.roughness = 1 - glossiness;
  read_map(source.value("diffuseTexture", Json()), Slot::colour, material, entry);
  read_map(source.value("specularGlossinessTexture", Json()), Slot::specular, material, entry);
  glossy_[entry.index] = glossiness;
}

Json MaterialReader::read_extension(const tinygltf::Material& source, const char* name, Maps maps,
                                    Material& material, Entry& entry) {
  Json object = extension(source.extensions, name);
  for (const auto& [key, slot] : maps) read_map(object.value(key, Json()), slot, material, entry);
  for (const auto& field : object.items()) {
    const auto is_read = [&](const auto& map) { return field.key() == map.first; };
    if (field.key().ends_with("Texture") && std::ranges::none_of(maps, is_read))
      warn_once(fmt::format("{} of {} is not supported, and is ignored", field.key(), name));
  }
  return object;
}

void MaterialReader::read_volume(const tinygltf::Material& source, Material& material,
                                 Entry& entry) {
  const Json volume = read_extension(source, "KHR_materials_volume",
                                     {{"thicknessTexture", Slot::thickness}}, material, entry);
  material.thickness = std::max(volume.value("thicknessFactor", 0.0F), 0.0F);
  material.attenuation_colour = colour_of(volume, "attenuationColor", 1);
  // Exporters write the largest float for an infinite distance.
  material.attenuation_distance =
      static_cast<float>(std::clamp(volume.value("attenuationDistance", 0.0), 0.0, 1e29));
  // The specification says that doubleSided has no effect on a volume's boundary.
  if (material.thickness > 0) material.two_sided = false;
}

void MaterialReader::read_finish(const tinygltf::Material& source, Material& material,
                                 Entry& entry) {
  const Json film = read_extension(source, "KHR_materials_iridescence",
                                   {{"iridescenceTexture", Slot::iridescence},
                                    {"iridescenceThicknessTexture", Slot::film_thickness}},
                                   material, entry);
  material.iridescence = unit(film.value("iridescenceFactor", 0.0));
  material.film_refractive_index = std::clamp(film.value("iridescenceIor", 1.3F), 1.0F, 100.0F);
  material.film_thickness = glm::clamp(glm::vec2(film.value("iridescenceThicknessMinimum", 100.0F),
                                                 film.value("iridescenceThicknessMaximum", 400.0F)),
                                       0.0F, 1e5F);
  const Json brushing = read_extension(source, "KHR_materials_anisotropy",
                                       {{"anisotropyTexture", Slot::anisotropy}}, material, entry);
  material.anisotropy = unit(brushing.value("anisotropyStrength", 0.0));
  material.anisotropy_angle = glm::degrees(brushing.value("anisotropyRotation", 0.0F));
  // A mesh without tangents gets them from its texture coordinates.
  if (material.anisotropy > 0 && entry.uv_sets.empty()) entry.uv_sets.push_back(0);
}

void MaterialReader::read_layers(const tinygltf::Material& source, Material& material,
                                 Entry& entry) {
  const auto layer = [&](const char* name, const char* map, Slot slot) {
    return read_extension(source, name, {{map, slot}}, material, entry);
  };
  const Json glass = layer("KHR_materials_transmission", "transmissionTexture", Slot::transmission);
  material.transmission = unit(glass.value("transmissionFactor", 0.0));
  const Json coat = layer("KHR_materials_clearcoat", "clearcoatTexture", Slot::clearcoat);
  material.clearcoat = unit(coat.value("clearcoatFactor", 0.0));
  material.clearcoat_roughness = unit(coat.value("clearcoatRoughnessFactor", 0.0));
  const Json sheen = layer("KHR_materials_sheen", "sheenColorTexture", Slot::sheen);
  material.sheen = colour_of(sheen, "sheenColorFactor", 0);
  material.sheen_roughness = unit(sheen.value("sheenRoughnessFactor", 0.0));
  const Json specular = layer("KHR_materials_specular", "specularColorTexture", Slot::specular);
  material.specular *= glm::vec3(colour_of(specular, "specularColorFactor", 1)) *
                       unit(specular.value("specularFactor", 1.0));
  material.refractive_index = extension(source.extensions, "KHR_materials_ior").value("ior", 1.5F);
  if (material.transmission > 0) read_volume(source, material, entry);
  read_finish(source, material, entry);
}

const MaterialReader::Entry& MaterialReader::read(int index) {
  const auto [found, added] = entries_.try_emplace(index, Entry{data_.materials.size(), {}});
  Entry& entry = found->second;
  if (!added) return entry;
  const tinygltf::Material fallback;
  const tinygltf::Material& source =
      index < 0 ? fallback : item(document_.model().materials, index, "material");
  Material material;
  within(fmt::format("material {}", index), [&] {
    read_core(source, material, entry);
    if (source.extensions.contains("KHR_materials_unlit")) {
      material.shading = Shading::unlit;
    } else {
      read_layers(source, material, entry);
    }
    validate(material);  // A later error could give only our own number for the material.
  });
  data_.materials.push_back(material);
  return entry;
}

void MaterialReader::finish() {
  textures_.finish();
  std::map<std::pair<std::uint64_t, float>, Handle<Texture>> roughness_maps;
  for (const auto& [index, factor] : glossy_) {
    Material& material = data_.materials[index];
    TextureMap map = material.map(Slot::specular);
    if (!map.texture) continue;
    Handle<Texture>& roughness = roughness_maps[{map.texture.id, factor}];
    if (!roughness) {
      Texture texture = data_.textures[map.texture.id - 1];
      for (Rgba8& texel : texture.image.pixels()) {
        texel.g =
            static_cast<std::uint8_t>(255 - std::lround(factor * static_cast<float>(texel.a)));
      }
      roughness = data_.add(std::move(texture));
    }
    map.texture = roughness;
    material.map(Slot::metallic_roughness) = map;
    material.roughness = 1;
  }
}

}  // namespace epipole::gltf
