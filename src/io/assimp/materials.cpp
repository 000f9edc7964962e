#include "io/assimp/materials.h"

#include <assimp/scene.h>

#include <algorithm>
#include <utility>

#include "base/colour.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/geometry.h"
#include "base/text.h"
#include "io/texture_loader.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

// These formats give colours as they look on a screen.
glm::vec3 colour_of(const aiMaterial& source, const char* key, unsigned type, unsigned index) {
  aiColor3D colour(0);
  source.Get(key, type, index, colour);
  const glm::vec3 encoded(colour.r, colour.g, colour.b);
  return is_finite(encoded) ? linear_from_srgb(glm::clamp(encoded, 0.0F, 100.0F)) : glm::vec3(0);
}

float number_of(const aiMaterial& source, const char* key, unsigned type, unsigned index) {
  float number = 0;
  source.Get(key, type, index, number);
  return number > 0 ? std::min(number, 1e6F) : 0;
}

// MTL has no keyword for normal maps that all exporters use, so they come as bump maps too.
bool looks_like_normal_map(const Image& image) {
  glm::dvec3 sum{0};
  for (const Rgba8 texel : image.pixels()) sum += glm::dvec3(texel.r, texel.g, texel.b);
  return sum.b > 1.25 * std::max(sum.r, sum.g);
}

// White stands 4 texels above black.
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

class Reader {
 public:
  Reader(const aiScene& scene, const fs::path& model_path, ModelData& data, const Warn& warn)
      : scene_(scene), path_(model_path), data_(data), textures_(data, warn) {}

  void run() {
    for (unsigned i = 0; i < scene_.mNumMaterials; ++i)
      data_.materials.push_back(read(*scene_.mMaterials[i]));
    textures_.finish();
    for (Material& material : data_.materials) finish(material);
  }

 private:
  [[nodiscard]] std::string texture_bytes(const std::string& name) const {
    const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
    if (embedded == nullptr) return read_file(find_companion(path_.parent_path(), name));
    return {reinterpret_cast<const char*>(embedded->pcData),
            embedded->mHeight == 0 ? embedded->mWidth : 0};
  }

  void read_map(const aiMaterial& source, aiTextureType type, TextureMap& map) {
    aiString name;
    std::array<aiTextureMapMode, 3> modes{};
    if (map.texture || source.GetTexture(type, 0, &name, nullptr, nullptr, nullptr, nullptr,
                                         modes.data()) != aiReturn_SUCCESS) {
      return;
    }
    const auto wrap = [](aiTextureMapMode mode) {
      return mode == aiTextureMapMode_Clamp ? Wrap::clamp : Wrap::repeat;
    };
    aiUVTransform uv;
    source.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv);
    std::string file = name.C_Str();
    // See screen_mtl().
    if (const auto fields = split(name.C_Str(), "|"); fields.size() == 6) {
      const auto number = [&](std::size_t i) {
        return static_cast<float>(parse_number(fields[i]).value_or(0));
      };
      uv.mScaling = {number(1), number(2)};
      uv.mTranslation = {number(3), number(4)};
      file = fields[5];
    }
    map.texture = textures_.request({fmt::format("'{}'", file),
                                     [&] { return texture_bytes(file); },
                                     {.wrap_u = wrap(modes[0]), .wrap_v = wrap(modes[1])}});
    // These formats count v upwards.
    map.transform = {uv.mScaling.x,
                     0,
                     0,
                     uv.mScaling.y,
                     uv.mTranslation.x,
                     1 - uv.mScaling.y - uv.mTranslation.y};
  }

  Material read(const aiMaterial& source) {
    // These formats do not say which side is the front, and scans are open and often wound at
    // random.
    Material material{.two_sided = true};
    read_map(source, aiTextureType_DIFFUSE, material.map(Slot::colour));
    const bool textured = static_cast<bool>(material.map(Slot::colour).texture);
    const std::string extension = extension_of(path_);
    if (extension == ".ply" || extension == ".stl" ||
        source.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME)) {
      if (textured) material.colour = glm::vec4(1);
      return material;
    }

    material.shading = Shading::blinn_phong;
    glm::vec3 diffuse = colour_of(source, AI_MATKEY_COLOR_DIFFUSE);
    // A map replaces an FBX colour. In MTL it multiplies Kd, unless that is black or was left out.
    const bool unset = diffuse == glm::vec3(0) || diffuse == linear_from_srgb(glm::vec3(0.6F));
    if (textured && (unset || extension == ".fbx")) diffuse = glm::vec3(1);
    // Exporters disagree on the sense of Tr, and nobody means an object to be wholly invisible.
    const float opacity = number_of(source, AI_MATKEY_OPACITY);
    material.colour = {diffuse, opacity > 0 && opacity < 1 ? opacity : 1};
    if (material.colour.a < 1) material.alpha_mode = AlphaMode::blend;
    material.ambient = colour_of(source, AI_MATKEY_COLOR_AMBIENT);
    material.emissive = colour_of(source, AI_MATKEY_COLOR_EMISSIVE);
    material.shininess = number_of(source, AI_MATKEY_SHININESS);
    // An exponent below 1 would spread the highlight over the whole lit side.
    material.specular =
        material.shininess < 1 ? glm::vec3(0) : colour_of(source, AI_MATKEY_COLOR_SPECULAR);

    read_map(source, aiTextureType_SPECULAR, material.map(Slot::specular));
    read_map(source, aiTextureType_EMISSIVE, material.map(Slot::emissive));
    if (material.map(Slot::emissive).texture && material.emissive == glm::vec3(0))
      material.emissive = glm::vec3(1);
    read_map(source, aiTextureType_NORMALS, material.map(Slot::normal));
    read_map(source, aiTextureType_HEIGHT, material.map(Slot::normal));
    // Blinn-Phong has no use for this slot, which holds the mask until finish().
    read_map(source, aiTextureType_OPACITY, material.map(Slot::transmission));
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

  const aiScene& scene_;
  const fs::path& path_;
  ModelData& data_;
  TextureLoader textures_;
  std::map<std::uint64_t, Handle<Texture>> normal_maps_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Handle<Texture>> masked_maps_;
};

}  // namespace

fs::path find_companion(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
    name = name.substr(1, name.size() - 2);
  fs::path named = folder / name;
  std::error_code error;
  if (fs::exists(named, error)) return named;
  const std::string wanted = lower_case(named.filename().string());
  for (const fs::path& place : {named.parent_path(), folder, folder / "textures"}) {
    for (const auto& entry : fs::directory_iterator(place.empty() ? "." : place, error)) {
      if (lower_case(entry.path().filename().string()) == wanted) return entry.path();
    }
  }
  return named;
}

void read_assimp_materials(const aiScene& scene, const fs::path& model_path, ModelData& data,
                           const Warn& warn) {
  Reader(scene, model_path, data, warn).run();
}

}  // namespace epipole
