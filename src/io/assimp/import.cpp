#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <list>
#include <map>

#include "base/colour.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/assimp/materials.h"
#include "io/assimp/screening.h"
#include "io/importers.h"
#include "scene/marks.h"
#include "scene/mesh_repair.h"
#include "scene/primitives.h"
#include "scene/validate.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

// Serves the screened model under a plain name. Any other file that assimp opens is an MTL.
class Files final : public Assimp::IOSystem {
 public:
  Files(const fs::path& path, std::string_view bytes, const Warn& warn)
      : path_(path), bytes_(bytes), warn_(warn) {}

  [[nodiscard]] std::string model_name() const { return "model" + extension_of(path_); }

  bool Exists(const char* /*name*/) const override { return true; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    std::string_view bytes = bytes_;
    if (name != model_name()) {
      // assimp refuses a library of under 16 bytes.
      bytes = libraries_.emplace_back(read_libraries(name) + std::string(16, '\n'));
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                      bytes.size());
  }

  /// Of the materials in `wanted` that no library had, unless a whole library was missed.
  void warn_of_missing(const std::set<std::string>& wanted) const {
    for (const std::string& name : wanted) {
      if (!incomplete_ && !libraries_.empty() && !materials_.contains(name)) {
        report(warn_, "the material '{}' is in no library, and is drawn grey", name);
      }
    }
  }

 private:
  // One name may have spaces in it, or spaces may part several names.
  std::string read_libraries(const std::string& names) {
    std::error_code ignored;
    const auto found = [&](std::string_view name) {
      return find_companion(path_.parent_path(), std::string(name));
    };
    const auto exists = [&](std::string_view name) {
      return fs::is_regular_file(found(name), ignored);
    };
    if (exists(names)) return read_library(found(names), names);
    if (const auto words = split(names, " \t"); std::ranges::any_of(words, exists)) {
      std::string text;
      for (const std::string_view word : words)
        text += word.empty() ? "" : read_library(found(word), word);
      return text;
    }
    // Renaming a model and its library leaves the old name inside.
    const fs::path namesake = fs::path(path_).replace_extension(".mtl");
    return read_library(fs::exists(namesake, ignored) ? namesake : found(names), names);
  }

  std::string read_library(const fs::path& library, std::string_view name) {
    try {
      return screen_mtl(read_file(library), materials_);
    } catch (const Error& error) {
      report(warn_, "the materials in '{}' are left out: {}", name, error.what());
      incomplete_ = true;
      return {};
    }
  }

  const fs::path& path_;
  std::string_view bytes_;
  const Warn& warn_;
  std::list<std::string> libraries_;
  std::set<std::string> materials_;
  bool incomplete_ = false;
};

Screened screen(const std::string& extension, std::string bytes, const Warn& warn) {
  if (extension == ".obj") return screen_obj(std::move(bytes), warn);
  if (extension == ".stl") return screen_stl(std::move(bytes));
  if (extension == ".ply") return screen_ply(bytes);
  return {std::move(bytes)};
}

// Those of one kind among its faces. STL has only facet normals, which would leave curved surfaces
// faceted.
Mesh read_mesh(const aiMesh& source, Primitive primitive, bool keep_normals) {
  Mesh mesh{.primitive = primitive};
  for (unsigned i = 0; i < source.mNumFaces; ++i) {
    const aiFace& face = source.mFaces[i];
    if (face.mNumIndices == corners_of(primitive))
      mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  if (mesh.indices.empty()) return mesh;
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(glm::make_vec3(&source.mVertices[i].x));
    if (keep_normals && source.HasNormals())
      mesh.normals.push_back(glm::make_vec3(&source.mNormals[i].x));
    if (source.HasTextureCoords(0)) {
      mesh.uvs[0].emplace_back(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y);
    }
    if (source.HasVertexColors(0))
      mesh.colours.emplace_back(glm::make_vec3(&source.mColors[0][i].r), 1);
  }
  const bool bytes = std::ranges::any_of(mesh.colours, is_in_bytes);
  for (glm::vec4& colour : mesh.colours) {
    colour = {linear_from_srgb(glm::vec3(colour) / (bytes ? 255.0F : 1.0F)), 1};
  }
  validate(mesh);
  if (primitive == Primitive::triangles) weld(mesh);
  return mesh;
}

// FBX states its own axes, and its unit in centimetres.
glm::dmat4 metres_from_fbx(const aiScene& scene) {
  const aiMetadata* const metadata = scene.mMetaData;
  if (metadata == nullptr || !scene.mRootNode->mTransformation.IsIdentity()) return glm::dmat4(1);
  float unit = 1;
  metadata->Get("UnitScaleFactor", unit);
  glm::dmat3 axes(0);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int axis = row;
    int sign = 1;
    metadata->Get(name, axis);
    metadata->Get(name + "Sign", sign);
    axes[std::clamp(axis, 0, 2)][row++] = sign < 0 ? -1 : 1;
  }
  if (glm::determinant(axes) == 0) axes = glm::dmat3(1);
  return {axes * (unit > 0 ? unit / 100.0 : 0.01)};
}

// For each of the scene's meshes, a part for each kind of primitive in it, still to be placed.
using Pieces = std::vector<std::vector<ModelData::Part>>;

Pieces add_meshes(const aiScene& scene, bool keep_normals, ModelData& data) {
  // Vertex colours stand in for the default clay's own.
  std::map<std::size_t, std::size_t> white_twins;
  Pieces pieces(scene.mNumMeshes);
  for (unsigned i = 0; i < scene.mNumMeshes; ++i) {
    for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
      Mesh mesh = read_mesh(*scene.mMeshes[i], primitive, keep_normals);
      if (mesh.indices.empty()) continue;
      std::size_t material = scene.mMeshes[i]->mMaterialIndex;
      if (!mesh.colours.empty() && data.materials[material].colour == Material{}.colour) {
        const auto [twin, added] = white_twins.try_emplace(material, data.materials.size());
        if (added) data.materials.push_back({.colour = glm::vec4(1), .two_sided = true});
        material = twin->second;
      }
      pieces[i].push_back({data.meshes.size(), material});
      data.meshes.push_back(std::move(mesh));
    }
  }
  return pieces;
}

void add_parts(const aiScene& scene, const Pieces& pieces, const glm::dmat4& model_from_file,
               ModelData& data) {
  std::vector<std::pair<const aiNode*, glm::dmat4>> open{{scene.mRootNode, model_from_file}};
  for (std::size_t at = 0; at < open.size(); ++at) {
    const aiNode& node = *open[at].first;
    const glm::dmat4 matrix =
        open[at].second * glm::dmat4(glm::transpose(glm::make_mat4(&node.mTransformation.a1)));
    for (unsigned i = 0; i < node.mNumChildren; ++i) open.emplace_back(node.mChildren[i], matrix);
    for (unsigned i = 0; i < node.mNumMeshes; ++i) {
      for (const ModelData::Part& piece : pieces[node.mMeshes[i]])
        data.parts.push_back({piece.mesh, piece.material, matrix});
      check_limit(data.parts.size(), limits::draws, "parts");
    }
  }
}

}  // namespace

ModelData import_with_assimp(const fs::path& path, std::string bytes, const Warn& warn) {
  const std::string extension = extension_of(path);
  const Screened screened = screen(extension, std::move(bytes), warn);
  Assimp::Importer importer;
  auto* const files = new Files(path, screened.bytes, warn);
  importer.SetIOHandler(files);  // Takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  const aiScene* const scene = importer.ReadFile(files->model_name(), aiProcess_Triangulate);
  if (scene == nullptr) fail("it is damaged or cut short: {}", one_line(importer.GetErrorString()));
  if (scene->mNumMeshes == 0) fail("there are no triangles to draw");

  files->warn_of_missing(screened.materials);

  ModelData data;
  read_assimp_materials(*scene, path, data, warn);
  add_parts(*scene, add_meshes(*scene, extension != ".stl", data),
            extension == ".fbx" ? metres_from_fbx(*scene)
                                : glm::translate(glm::dmat4(1), screened.origin),
            data);
  size_marks(data);
  return data;
}

}  // namespace epipole
