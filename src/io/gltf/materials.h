#pragma once

#include <set>

#include "io/gltf/document.h"
#include "io/texture_loader.h"

namespace epipole::gltf {

/// Adds the materials that are asked for to a model, with their textures.
class MaterialReader {
 public:
  MaterialReader(Document& document, ModelData& data, const Warn& warn)
      : document_(document), data_(data), warn_(warn), textures_(data, warn) {}

  /// Describes a material that has been added.
  struct Entry {
    std::size_t index = 0;  ///< This is an index into the model's materials.
    /// The TEXCOORD numbers that its maps' two coordinate sets stand for.
    std::vector<int> uv_sets;
  };

  /// Adds a material, if it is new. An index of -1 means glTF's default material.
  const Entry& read(int index);
  /// Decodes the textures.
  void finish();

 private:
  /// `info` is a textureInfo object.
  void read_map(const Json& info, Slot slot, Material& material, Entry& entry);
  Handle<Texture> read_texture(int index);
  void read_core(const tinygltf::Material& source, Material& material, Entry& entry);
  /// Pairs the name of each texture in an extension with its slot.
  using Maps = std::initializer_list<std::pair<const char*, Slot>>;
  /// Reads an extension's maps, and returns its object, which is empty if the material lacks it.
  Json read_extension(const tinygltf::Material& source, const char* name, Maps maps,
                      Material& material, Entry& entry);
  void read_volume(const tinygltf::Material& source, Material& material, Entry& entry);
  /// Reads iridescence and anisotropy.
  void read_finish(const tinygltf::Material& source, Material& material, Entry& entry);
  void read_layers(const tinygltf::Material& source, Material& material, Entry& entry);
  void read_specular_glossiness(const Json& source, Material& material, Entry& entry);
  void warn_once(const std::string& message);

  Document& document_;
  ModelData& data_;
  const Warn& warn_;
  TextureLoader textures_;
  std::map<int, Entry> entries_;
  /// Maps each material whose specular map has glossiness in its alpha to its glossiness factor.
  std::map<std::size_t, float> glossy_;
  std::set<std::string> warned_;
};

}  // namespace epipole::gltf
