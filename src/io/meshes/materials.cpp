#include "io/meshes/materials.h"

#include <algorithm>
#include <utility>

#include "base/colour.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "io/texture_loader.h"
#include "platform/file.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

glm::vec3 tame_colour(const glm::vec3& stated, bool is_linear) {
  if (!is_finite(stated)) return glm::vec3(0);
  const glm::vec3 colour = glm::clamp(stated, 0.0F, 100.0F);
  return is_linear ? colour : linear_from_srgb(colour);
}

float tame_share(float share) { return share > 0 ? std::min(share, 1.0F) : 0; }

// MTL has no keyword for normal maps that all exporters use, so they come as bump maps too.
bool looks_like_normal_map(const Image& image) {
  glm::dvec3 sum{0};
  for (const Rgba8 texel : image.pixels()) sum += glm::dvec3(texel.r, texel.g, texel.b);
  return sum.b > 1.25 * std::max(sum.r, sum.g);
}

// Turns a height map into a normal map. White stands 4 texels above black.
Image normals_from_heights(const Image& heights) {
  Image normals(heights.size());
  const auto height = [&](int x, int y) {
    return static_cast<float>(
        heights
            .at((x + heights.width()) % heights.width(), (y + heights.height()) % heights.height())
            .r);
  };
  for (int y = 0; y < heights.height(); ++y) {
    for (int x = 0; x < heights.width(); ++x) {
      const glm::vec3 normal =
          glm::normalize(glm::vec3(height(x - 1, y) - height(x + 1, y),
                                   height(x, y + 1) - height(x, y - 1), 2 * 255 / 4.0F));
      const glm::u8vec3 bytes(normal * 127.0F + 128.0F);
      normals.at(x, y) = {bytes.x, bytes.y, bytes.z};
    }
  }
  return normals;
}

// A mask is its picture's alpha if that varies, and otherwise its brightness.
Texture with_mask(Texture colour, const Image& mask) {
  const bool has_alpha = std::ranges::any_of(mask.pixels(), [](Rgba8 t) { return t.a < 255; });
  Image& image = colour.image;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const glm::ivec2 at = glm::ivec2(x, y) * mask.size() / image.size();
      image.at(x, y).a = has_alpha ? mask.at(at.x, at.y).a : mask.at(at.x, at.y).g;
    }
  }
  return colour;
}

/// Turns stated materials into the model's own, and loads their textures.
class MaterialMaker {
 public:
  MaterialMaker(const fs::path& folder, ModelData& data, const Warn& warn)
      : folder_(folder), data_(data), textures_(data, warn) {}

  void add(std::span<const StatedMaterial> materials) {
    for (const StatedMaterial& stated : materials) data_.materials.push_back(read(stated));
    textures_.finish();
    // A scan may hold its colours both ways, and their product would be dark.
    for (const ModelData::Part& part : data_.parts) {
      Mesh& mesh = data_.meshes[part.mesh];
      if (!mesh.uvs[0].empty() && data_.materials[part.material].map(Slot::colour).texture)
        mesh.colours.clear();
    }
    for (Material& material : data_.materials) finish(material);
  }

 private:
  void read_map(const StatedMaterial::Map& stated, Slot slot, Material& material) {
    TextureMap& map = material.map(slot);
    if (map.texture || stated.file.empty()) return;
    const auto bytes = [&] {
      if (stated.embedded) return std::string(*stated.embedded);
      const fs::path file = find_companion(folder_, stated.file);
      if (std::error_code ignored; !fs::exists(file, ignored)) check_utf8(stated.file);
      return read_file(file);
    };
    map.texture = textures_.request({fmt::format("'{}'", stated.file),
                                     bytes,
                                     {.wrap_u = stated.wrap_u, .wrap_v = stated.wrap_v},
                                     slot != Slot::normal && slot != Slot::transmission});
    map.transform = {{stated.scale.x, 0},
                     {0, stated.scale.y},
                     {stated.offset.x, 1 - stated.scale.y - stated.offset.y}};
  }

  Material read(const StatedMaterial& stated) {
    // These formats do not say which side is the front, and scans are open and often wound at
    // random.
    Material material{.two_sided = true};
    read_map(stated.diffuse_map, Slot::colour, material);
    const bool textured = static_cast<bool>(material.map(Slot::colour).texture);
    if (!stated.is_phong) {
      if (textured) material.colour = glm::vec4(1);
      return material;
    }

    material.shading = Shading::blinn_phong;
    material.colour = {tame_colour(stated.diffuse, stated.is_linear),
                       stated.opacity > 0 && stated.opacity < 1 ? stated.opacity : 1};
    if (material.colour.a < 1) material.alpha_mode = AlphaMode::blend;
    material.emissive = tame_colour(stated.emissive, stated.is_linear);
    if (stated.metallic || stated.roughness) {
      material.shading = Shading::metallic_roughness;
      material.metallic = tame_share(stated.metallic.value_or(material.metallic));
      material.roughness = tame_share(stated.roughness.value_or(material.roughness));
      material.specular = glm::vec3(tame_share(stated.specular_weight));
    } else {
      material.ambient = tame_colour(stated.ambient, stated.is_linear);
      material.shininess = stated.shininess > 0 ? std::min(stated.shininess, 1e6F) : 0;
      // An exponent of 1 or less would spread the highlight over the whole lit side.
      material.specular =
          material.shininess <= 1 ? glm::vec3(0) : tame_colour(stated.specular, stated.is_linear);
      read_map(stated.specular_map, Slot::specular, material);
    }

    read_map(stated.emissive_map, Slot::emissive, material);
    read_map(stated.normal_map, Slot::normal, material);
    read_map(stated.bump_map, Slot::normal, material);
    // These formats have no use for this slot, which holds the mask until finish().
    read_map(stated.opacity_map, Slot::transmission, material);
    return material;
  }

  Texture& texture(Handle<Texture> handle) { return data_.textures[handle.id - 1]; }

  void finish(Material& material) {
    if (const Handle<Texture> normal = material.map(Slot::normal).texture) {
      Handle<Texture>& converted = normal_maps_[normal.id];
      if (!converted) {
        Texture& source = texture(normal);
        converted =
            looks_like_normal_map(source.image)
                ? normal
                : data_.add({normals_from_heights(source.image), source.wrap_u, source.wrap_v});
      }
      material.map(Slot::normal).texture = converted;
    }

    const TextureMap mask = std::exchange(material.map(Slot::transmission), {});
    if (!mask.texture) return;
    TextureMap& colour = material.map(Slot::colour);
    Handle<Texture>& masked = masked_maps_[{colour.texture.id, mask.texture.id}];
    if (!masked) {
      const Image& image = texture(mask.texture).image;
      masked = data_.add(with_mask(
          colour.texture ? texture(colour.texture) : Texture{Image(image.size(), {255, 255, 255})},
          image));
    }
    colour.texture = masked;
    material.alpha_mode = AlphaMode::blend;
  }

  const fs::path& folder_;
  ModelData& data_;
  TextureLoader textures_;
  std::map<std::uint64_t, Handle<Texture>> normal_maps_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Handle<Texture>> masked_maps_;
};

// Follows a path, and tries another letter case for each step that is not there as it is written.
fs::path in_any_case(fs::path path, const fs::path& steps) {
  for (const fs::path& step : steps) {
    const fs::path folder = std::exchange(path, path / step);
    std::error_code error;
    if (fs::exists(path, error)) continue;
    const std::string wanted = lower_case(step.string());
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
      if (lower_case(entry.path().filename().string()) == wanted) path = entry.path();
    }
    if (!fs::exists(path, error)) break;
  }
  return path;
}

}  // namespace

fs::path find_companion(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
    name = name.substr(1, name.size() - 2);
  const fs::path file = fs::path(name).filename();
  for (const fs::path& steps : {fs::path(name), file, "textures" / file}) {
    std::error_code error;
    fs::path found = in_any_case(folder, steps);
    if (!fs::exists(found, error)) continue;
    FileLog::note_reference(found);
    return found;
  }
  for (const fs::path& missing : {fs::path(name), file}) FileLog::note_reference(folder / missing);
  return folder / name;
}

void add_materials(std::span<const StatedMaterial> materials, const fs::path& folder,
                   ModelData& data, const Warn& warn) {
  const auto is_invisible = [&](const ModelData::Part& part) {
    return materials[part.material].opacity == 0 &&
           materials[part.material].opacity_map.file.empty();
  };
  if (!data.parts.empty() && std::ranges::all_of(data.parts, is_invisible)) {
    report(warn, "all of its materials have an opacity of 0, so they are drawn opaque");
  } else {
    std::erase_if(data.parts, is_invisible);
  }
  MaterialMaker(folder, data, warn).add(materials);
}

}  // namespace epipole
