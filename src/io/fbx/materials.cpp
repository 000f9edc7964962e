#include "io/fbx/materials.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "base/colour.h"
#include "base/text.h"

namespace epipole::fbx {
namespace {

StatedMaterial::Map fbx_map(const aiScene& scene, const aiMaterial& source, aiTextureType type) {
  aiString name;
  std::array<aiTextureMapMode, 3> modes{};
  if (source.GetTexture(type, 0, &name, nullptr, nullptr, nullptr, nullptr, modes.data()) !=
      aiReturn_SUCCESS)
    return {};
  const auto wrap = [](aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Clamp ? Wrap::clamp : Wrap::repeat;
  };
  aiUVTransform uv;
  source.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv);
  StatedMaterial::Map map{name.C_Str(), glm::make_vec2(&uv.mScaling.x),
                          glm::make_vec2(&uv.mTranslation.x), wrap(modes[0]), wrap(modes[1])};
  if (const aiTexture* const own = scene.GetEmbeddedTexture(name.C_Str()))
    map.embedded.emplace(reinterpret_cast<const char*>(own->pcData),
                         own->mHeight == 0 ? own->mWidth : 0);
  return map;
}

// Names the properties in which a program states a physically based material. A name is empty if
// the program has no such property.
struct PbrNames {
  const char* prefix;
  const char* colour;
  const char* weight;
  const char* metallic;
  const char* roughness;
  const char* specular;
  const char* emissive;
  const char* emissive_weight;
  const char* transmission;
};

// These are Maya's OpenPBR Surface, Standard Surface (also Arnold's) and Stingray PBS, and 3ds
// Max's Physical and PBR materials. Each is known by its first two names, so the order matters.
constexpr std::array pbr_names{
    PbrNames{"Maya|", "baseColor", "baseWeight", "baseMetalness", "specularRoughness",
             "specularWeight", "emissionColor", "emissionLuminance", "transmissionWeight"},
    PbrNames{"Maya|", "baseColor", "base", "metalness", "specularRoughness", "specular",
             "emissionColor", "emission", "transmission"},
    PbrNames{"Maya|", "base_color", "", "metallic", "roughness", "", "emissive",
             "emissive_intensity", ""},
    PbrNames{"3dsMax|Parameters|", "base_color", "base_weight", "metalness", "roughness",
             "reflectivity", "emit_color", "emission", "transparency"},
    PbrNames{"3dsMax|main|", "basecolor", "", "metalness", "roughness", "", "emit_color", "", ""}};

/// Reads one material, from assimp and from the file's own record.
class MaterialReader {
 public:
  MaterialReader(const aiScene& scene, const aiMaterial& source) : scene_(scene), source_(source) {}

  [[nodiscard]] StatedMaterial read(const Record& record, bool is_linear) const {
    StatedMaterial material{.is_phong = source_.GetName() != aiString(AI_DEFAULT_MATERIAL_NAME),
                            .is_linear = is_linear,
                            .diffuse = colour("$clr.diffuse", 0),
                            .ambient = colour("$clr.ambient", 0),
                            .specular = colour("$clr.specular", 0) * number("$mat.shinpercent", 1),
                            .emissive = colour("$clr.emissive", 0),
                            .shininess = number("$mat.shininess", 0),
                            .opacity = number("$mat.opacity", 1),
                            .diffuse_map = map(aiTextureType_DIFFUSE),
                            .specular_map = map(aiTextureType_SPECULAR),
                            .emissive_map = map(aiTextureType_EMISSIVE),
                            .normal_map = map(aiTextureType_NORMALS),
                            .bump_map = map(aiTextureType_HEIGHT),
                            .opacity_map = map(aiTextureType_OPACITY)};
    // Without the property, assimp derives an opacity of 0 for many materials that are opaque.
    if (material.opacity == 0 && record.property("Opacity") == nullptr) material.opacity = 1;
    // A map replaces its colour but not the factor, and assimp gives only their product.
    const auto factor = [&](const char* name) {
      const auto stated = static_cast<float>(record.number(name, 1));
      return glm::vec3(stated <= 0 ? 1 : is_linear ? stated : srgb_from_linear(stated));
    };
    if (!material.diffuse_map.file.empty()) material.diffuse = factor("DiffuseFactor");
    if (!material.emissive_map.file.empty()) material.emissive = factor("EmissiveFactor");

    const auto* const names = std::ranges::find_if(pbr_names, [&](const PbrNames& some) {
      return has(key(some, some.colour)) && (*some.weight == '\0' || has(key(some, some.weight)));
    });
    if (names != pbr_names.end()) read_pbr(*names, material);
    return material;
  }

 private:
  static std::string key(const PbrNames& names, const char* name) {
    return std::string("$raw.") + names.prefix + name;
  }

  void read_pbr(const PbrNames& names, StatedMaterial& material) const {
    const auto own = [&](const char* name, float fallback) {
      return number(key(names, name), fallback);
    };
    const auto take_map = [&](aiTextureType type, StatedMaterial::Map& into) {
      if (StatedMaterial::Map found = map(type); !found.file.empty()) into = std::move(found);
      return !into.file.empty();
    };
    material.is_linear = true;
    const bool has_colour_map = take_map(aiTextureType_BASE_COLOR, material.diffuse_map);
    material.diffuse = (has_colour_map ? glm::vec3(1) : colour(key(names, names.colour), 0)) *
                       own(names.weight, 1);
    const bool has_emissive_map = take_map(aiTextureType_EMISSION_COLOR, material.emissive_map);
    // OpenPBR counts in nits, of which Maya takes 1,000 for white.
    material.emissive = (has_emissive_map ? glm::vec3(1) : colour(key(names, names.emissive), 0)) *
                        own(names.emissive_weight, 1) /
                        (&names == pbr_names.data() ? 1000.0F : 1.0F);
    take_map(aiTextureType_NORMAL_CAMERA, material.normal_map);
    // The maps for these are not read, and the numbers beside them mean nothing.
    material.metallic = map(aiTextureType_METALNESS).file.empty() ? own(names.metallic, 0) : 0;
    const bool is_gloss = own("roughness_inv", 0) == 1 || own("useGlossiness", 0) == 1;
    const float roughness = own(names.roughness, 0.5F);
    material.roughness = !map(aiTextureType_DIFFUSE_ROUGHNESS).file.empty() ? 0.5F
                         : is_gloss                                         ? 1 - roughness
                                                                            : roughness;
    material.specular_weight = own(names.specular, 1);
    // Clear glass keeps a little opacity, so that it still shows.
    material.opacity = own("opacity", 1) * (1 - 0.8F * own(names.transmission, 0));
  }

  [[nodiscard]] bool has(const std::string& name) const {
    const aiMaterialProperty* property = nullptr;
    return aiGetMaterialProperty(&source_, name.c_str(), 0, 0, &property) == aiReturn_SUCCESS;
  }

  [[nodiscard]] glm::vec3 colour(const std::string& name, float fallback) const {
    glm::vec3 value(fallback);
    unsigned count = 3;
    aiGetMaterialFloatArray(&source_, name.c_str(), 0, 0, glm::value_ptr(value), &count);
    return value;
  }

  [[nodiscard]] float number(const std::string& name, float fallback) const {
    return colour(name, fallback).x;
  }

  [[nodiscard]] StatedMaterial::Map map(aiTextureType type) const {
    return fbx_map(scene_, source_, type);
  }

  const aiScene& scene_;
  const aiMaterial& source_;
};

// These programs write their own linear colours. The format does not say, and others write sRGB.
bool has_linear_colours(const Record& file) {
  const Record& header = file.child("FBXHeaderExtension");
  const Value* const application = header.child("SceneInfo").property("Original|ApplicationName");
  const std::string name =
      lower_case((application != nullptr ? *application : header.child("Creator").value(0)).text);
  return std::ranges::any_of(
      std::array{"blender", "houdini", "maya", "unity", "unreal"},
      [&](const char* known) { return name.find(known) != std::string::npos; });
}

}  // namespace

std::vector<StatedMaterial> read_materials(const aiScene& scene, const Record& file) {
  std::map<std::string_view, const Record*> records;
  for (const Record& object : file.child("Objects").children) {
    if (object.name == "Material") records.try_emplace(object.object_name(), &object);
  }
  const Record none;
  const bool is_linear = has_linear_colours(file);
  std::vector<StatedMaterial> materials;
  for (const aiMaterial* const material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    const auto record = records.find(material->GetName().C_Str());
    materials.push_back(MaterialReader(scene, *material)
                            .read(record == records.end() ? none : *record->second, is_linear));
  }
  return materials;
}

}  // namespace epipole::fbx
