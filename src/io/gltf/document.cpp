#include "io/gltf/document.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/text.h"
#include "io/gltf/meshopt.h"
#include "platform/file.h"

namespace epipole::gltf {
namespace {

constexpr std::array<std::string_view, 24> supported_extensions{
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_gaussian_splatting",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp_json_ld"};

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks split_glb(std::string_view file) {
  const auto word = [&](std::size_t at) -> std::size_t {
    if (at + 4 > file.size()) fail("the file is cut short, at {} bytes", file.size());
    std::uint32_t value = 0;
    std::memcpy(&value, &file[at], 4);
    return value;
  };
  if (word(4) != 2) fail("this is GLB version {}; only version 2 is read", word(4));
  const std::size_t length = word(8);
  if (length > file.size()) fail("the file is cut short: {} of {} bytes", file.size(), length);
  Chunks chunks;
  for (std::size_t at = 12; at + 8 <= length; at += 8 + word(at)) {
    if (at + 8 + word(at) > length) fail("the chunk at byte {} runs past the file's end", at);
    const std::string_view type = file.substr(at + 4, 4);
    if (type == "JSON") chunks.json = file.substr(at + 8, word(at));
    if (type.starts_with("BIN")) chunks.binary = file.substr(at + 8, word(at));
  }
  if (chunks.json.empty()) fail("the file has no JSON chunk");
  return chunks;
}

void check_version_and_extensions(const Json& json, const Warn& warn) {
  const Json version = json.value("/asset/version"_json_pointer, Json());
  if (version.is_null()) fail("this is not glTF: it has no asset.version");
  const std::string text = version.is_string() ? version.get<std::string>() : version.dump();
  if (!text.starts_with('2')) fail("this is glTF {}; only version 2 is read", text);
  if (const Json least = json.value("/asset/minVersion"_json_pointer, Json("2.0"));
      least != "2.0" && least != 2)
    fail("it needs a reader of glTF {}; only version 2.0 is read", least.dump());

  const auto lacks = [](const std::string& name) {
    return std::ranges::find(supported_extensions, name) == supported_extensions.end();
  };
  const auto required = json.value("extensionsRequired", std::vector<std::string>{});
  for (const std::string& name : required) {
    if (name == "KHR_texture_basisu") fail("{}", ktx2_advice);
    if (!lacks(name)) continue;
    // Without one of these, a material is only plainer.
    if (name.find("_materials_") == std::string::npos)
      fail("it requires the extension {}, which Epipole lacks", name);
    report(warn, "the extension {} is not supported, so its materials are drawn without it", name);
  }
  for (const std::string& name : json.value("extensionsUsed", std::vector<std::string>{})) {
    if (lacks(name) && std::ranges::count(required, name) == 0)
      report(warn, "the optional extension {} is not supported, and is ignored", name);
  }
}

// tinygltf passes in silence over an index written as 1.0, and over a colour of the wrong length.
void mend_numbers(Json& value, std::string_view key) {
  if (value.is_number_float() && std::abs(value.get<double>()) < 1e9 && value == value.get<int>())
    value = value.get<int>();
  const std::size_t length = key == "baseColorFactor" ? 4 : key == "emissiveFactor" ? 3 : 0;
  if (length > 0 && value.size() != length) fail("a material's {} needs {} numbers", key, length);
  if (!value.is_structured() || key == "extras") return;
  for (const auto& child : value.items()) mend_numbers(child.value(), child.key());
}

void hide_indices(Json& json) {
  if (!json.contains("meshes")) return;
  for (Json& mesh : json["meshes"]) {
    for (Json& primitive : mesh.at("primitives")) {
      if (!primitive.contains("indices")) continue;
      primitive["attributes"][Document::indices_attribute] = primitive["indices"].get<int>();
      primitive.erase("indices");
    }
  }
}

std::string decode_percents(std::string_view uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char code = 0;
    const char* const digits = uri.data() + i + 1;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    text += escaped ? static_cast<char>(code) : (uri[i] == '\\' ? '/' : uri[i]);
    if (escaped) i += 2;
  }
  return text;
}

Json to_json(const tinygltf::Value& value) {
  if (value.IsBool()) return value.Get<bool>();
  if (value.IsInt()) return value.Get<int>();
  if (value.IsNumber()) return value.GetNumberAsDouble();
  if (value.IsString()) return value.Get<std::string>();
  Json json = value.IsArray() ? Json::array() : Json::object();
  for (int i = 0; i < static_cast<int>(value.ArrayLen()); ++i)
    json.push_back(to_json(value.Get(i)));
  for (const std::string& key : value.Keys()) json[key] = to_json(value.Get(key));
  return json;
}

}  // namespace

Json extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  const auto found = extensions.find(name);
  return found == extensions.end() ? Json::object() : to_json(found->second);
}

Document::Document(const std::filesystem::path& path, const Warn& warn)
    : folder_(path.parent_path()), file_(read_file(path)) {
  const Chunks chunks = file_.starts_with("glTF") ? split_glb(file_) : Chunks{file_, {}};
  if (extension_of(path) == ".glb" && !file_.starts_with("glTF") && !trim(file_).starts_with('{')) {
    fail("this is not a GLB file: it does not begin with 'glTF'");
  }
  binary_chunk_ = chunks.binary;
  Json json = parse_json_object(chunks.json);
  check_version_and_extensions(json, warn);
  mend_numbers(json, "");
  buffers_ = json.value("buffers", std::vector<Json>{});
  images_ = json.value("images", std::vector<Json>{});
  for (const std::vector<Json>* files : {&buffers_, &images_}) {
    for (const Json& file : *files) {
      const auto uri = file.find("uri");
      if (uri == file.end() || !uri->is_string()) continue;
      if (const auto& text = uri->get_ref<const std::string&>(); !text.starts_with("data:"))
        FileLog::note_reference(folder_ / decode_percents(text));
    }
  }
  animations_ = json.value("animations", Json::array());
  cameras_ = json.value("cameras", Json::array());
  for (const char* key : {"buffers", "images", "animations", "cameras"}) json.erase(key);
  json["asset"]["version"] = "2.0";
  hide_indices(json);

  const std::string text = json.dump();
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "")) {
    fail("invalid glTF: {}", one_line(error));
  }
}

std::string Document::read_uri(const std::string& uri) const {
  if (uri.starts_with("data:")) {
    // tinygltf knows only a few media types, and the bytes say what they are anyway.
    const std::size_t mark = uri.find(";base64,");
    std::vector<unsigned char> bytes;
    std::string type;
    if (mark == std::string::npos ||
        !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(mark),
                                 0, false)) {
      fail("its data URI is not base64");
    }
    return {bytes.begin(), bytes.end()};
  }
  if (uri.find("://") != std::string::npos) fail("it is an address, and only files are read");
  return read_file(folder_ / decode_percents(uri));
}

std::string_view Document::buffer_range(int index, std::size_t offset, std::size_t length) {
  const Json& buffer = item(buffers_, index, "buffer");
  const std::string no_uri;
  const std::string& uri =
      buffer.contains("uri") ? buffer["uri"].get_ref<const std::string&>() : no_uri;
  const bool external = !uri.empty() && !uri.starts_with("data:");
  return within(external ? decode_percents(uri) : fmt::format("buffer {}", index), [&] {
    if (!uri.empty() && !loaded_buffers_.contains(index)) loaded_buffers_[index] = read_uri(uri);
    const std::string_view bytes = uri.empty() ? binary_chunk_ : loaded_buffers_[index];
    const auto stated = buffer.at("byteLength").get<std::size_t>();
    if (bytes.size() < stated) fail("it is cut short: {} of {} bytes", bytes.size(), stated);
    if (offset > stated || length > stated - offset) fail("a buffer view runs past its end");
    return bytes.substr(offset, length);
  });
}

std::string Document::decompress(const Json& extension) {
  const std::string_view source =
      buffer_range(extension.at("buffer"), extension.value("byteOffset", std::size_t{0}),
                   extension.at("byteLength"));
  const std::size_t count = extension.at("count");
  const std::size_t stride = extension.at("byteStride");
  check_limit(count, 3 * limits::triangles, "compressed elements");
  check_limit(stride, 256, "bytes in a compressed element");
  check_limit(decompressed_bytes_ += count * stride, 2 * limits::file_bytes, "decompressed bytes");
  return decode_meshopt(source, extension);
}

std::string_view Document::view(int index) {
  const tinygltf::BufferView& view = item(model_.bufferViews, index, "buffer view");
  for (const char* name : {"KHR_meshopt_compression", "EXT_meshopt_compression"}) {
    if (!view.extensions.contains(name)) continue;
    if (!decompressed_views_.contains(index)) {
      decompressed_views_[index] = within(fmt::format("buffer view {}", index), [&] {
        return decompress(extension(view.extensions, name));
      });
    }
    return decompressed_views_[index];
  }
  return buffer_range(view.buffer, view.byteOffset, view.byteLength);
}

std::string Document::image_bytes(int index) {
  const Json& image = item(images_, index, "image");
  return image.contains("uri") ? read_uri(image["uri"]) : std::string(view(image.at("bufferView")));
}

std::string Document::image_name(int index) const {
  const std::string uri = item(images_, index, "image").value("uri", "data:");
  return uri.starts_with("data:") ? std::to_string(index)
                                  : fmt::format("'{}'", decode_percents(uri));
}

}  // namespace epipole::gltf
