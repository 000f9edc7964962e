#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "scene/model/model_data.h"

namespace epipole {

/// Holds a material as OBJ, PLY, STL and FBX state it. Its numbers are unchecked.
struct StatedMaterial {
  /// Describes one of a material's textures.
  struct Map {
    /// The name is empty if the material has no such map.
    std::string file{};
    /// The scale and the offset have v upwards.
    glm::vec2 scale{1};
    glm::vec2 offset{0};
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    /// The encoded picture, if the model holds it.
    std::optional<std::string_view> embedded{};
  };

  /// If this is false, the material is the default clay, and only `diffuse_map` counts.
  bool is_phong = false;
  /// This is true if the colours are linear light, and false if they are sRGB.
  bool is_linear = false;
  /// `diffuse` and `emissive` multiply their maps.
  glm::vec3 diffuse{0.6F};
  glm::vec3 ambient{0};
  glm::vec3 specular{0};
  glm::vec3 emissive{0};
  float shininess = 0;
  /// Parts with an opacity of 0 are left out, unless that would leave nothing.
  float opacity = 1;
  /// If either is set, the material is physically based, and its ambient and specular colours do
  /// not count.
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  /// Scales the highlights of a physically based material.
  float specular_weight = 1;
  Map diffuse_map{};
  Map specular_map{};
  Map emissive_map{};
  /// Either map may hold normals or heights. If there are both, `normal_map` is used.
  Map normal_map{};
  Map bump_map{};
  Map opacity_map{};
};

/// Adds the materials to `data` in order, with their textures. A colour map replaces the vertex
/// colours of the parts, which `data` has already. `folder` is the model's.
void add_materials(std::span<const StatedMaterial> materials, const std::filesystem::path& folder,
                   ModelData& data, const Warn& warn);

/// Finds a file that a model names. Windows exporters write backslashes, their own absolute paths
/// and any letter case, so the last resort is the same name in any case beside the model. The
/// FileLog learns of it, so that no output replaces it.
std::filesystem::path find_companion(const std::filesystem::path& folder, std::string name);

}  // namespace epipole
