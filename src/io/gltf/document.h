#pragma once

#include <tiny_gltf.h>

#include <filesystem>

#include "base/fail.h"
#include "base/json.h"

namespace epipole::gltf {

/// Debian 12 packages no library that reads KTX2.
inline constexpr std::string_view ktx2_advice =
    "its textures are KTX2, which Epipole cannot read; convert them with 'gltf-transform "
    "ktxdecompress IN.glb OUT.glb'";

/// Parses a glTF or GLB file, and gives checked access to its bytes.
///
/// tinygltf parses the structure. It is not shown the buffers and images, because it refuses
/// meshopt's placeholder buffers, reads "+" in a name as a space, and looks for missing files in
/// the working folder.
class Document {
 public:
  /// A primitive's `indices` is found among its attributes under this name, since tinygltf refuses
  /// an index accessor without a buffer view, which is what Draco has.
  static constexpr const char* indices_attribute = "_INDICES";

  Document(const std::filesystem::path& path, const Warn& warn);

  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  /// Returns the animations as the file has them, unchecked.
  [[nodiscard]] const Json& animations() const { return animations_; }
  [[nodiscard]] const Json& cameras() const { return cameras_; }

  /// Returns a buffer view's bytes, decompressed if it uses meshopt compression. They last as long
  /// as the document.
  std::string_view view(int index);

  std::string image_bytes(int index);
  /// Returns a name for an image, for use in messages.
  [[nodiscard]] std::string image_name(int index) const;

 private:
  [[nodiscard]] std::string read_uri(const std::string& uri) const;
  std::string_view buffer_range(int index, std::size_t offset, std::size_t length);
  std::string decompress(const Json& extension);

  std::filesystem::path folder_;
  std::string file_;
  std::string_view binary_chunk_;
  tinygltf::Model model_;
  std::vector<Json> buffers_;
  std::vector<Json> images_;
  Json animations_;
  Json cameras_;
  std::map<int, std::string> loaded_buffers_;
  std::map<int, std::string> decompressed_views_;
  std::size_t decompressed_bytes_ = 0;
};

/// Returns an object's extension, or an empty object if it has none.
Json extension(const tinygltf::ExtensionMap& extensions, const std::string& name);

/// Returns element `index`, or throws an Error that names the `kind` of thing.
template <class Item>
const Item& item(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    fail("{} {} is out of range; there are {}", kind, index, items.size());
  }
  return items[index];
}

}  // namespace epipole::gltf
