#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/fbx/materials.h"
#include "io/fbx/visibility.h"
#include "io/importers.h"
#include "io/meshes/faces.h"
#include "io/meshes/finishing.h"
#include "platform/file.h"
#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

// Makes a mesh of those faces of `source` that are of one kind of primitive.
Mesh fbx_mesh(const aiMesh& source, Primitive primitive) {
  Mesh mesh{.primitive = primitive};
  Faces faces;
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (std::min(face.mNumIndices, 3U) != corners_of(primitive)) continue;
    faces.corners.insert(faces.corners.end(), face.mIndices, face.mIndices + face.mNumIndices);
    faces.sizes.push_back(face.mNumIndices);
  }
  if (faces.sizes.empty()) return mesh;
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    mesh.positions.push_back(glm::make_vec3(&source.mVertices[i].x));
    if (source.HasNormals()) mesh.normals.push_back(glm::make_vec3(&source.mNormals[i].x));
    if (source.HasTextureCoords(0))
      mesh.uvs[0].emplace_back(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y);
    if (source.HasVertexColors(0))
      mesh.colours.emplace_back(glm::make_vec3(&source.mColors[0][i].r), 1);
  }
  if (primitive == Primitive::triangles) {
    triangulate(std::move(faces), mesh);
  } else {
    mesh.indices = std::move(faces.corners);
  }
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

// Each of the scene's meshes has a part for each kind of primitive in it. They are not yet placed.
using Pieces = std::vector<std::vector<ModelData::Part>>;

Pieces add_meshes(const aiScene& scene, ModelData& data) {
  Pieces pieces(scene.mNumMeshes);
  for (unsigned i = 0; i < scene.mNumMeshes; ++i) {
    for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
      Mesh mesh = fbx_mesh(*scene.mMeshes[i], primitive);
      if (mesh.indices.empty()) continue;
      pieces[i].push_back({data.meshes.size(), scene.mMeshes[i]->mMaterialIndex});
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

ModelData import_fbx(const std::filesystem::path& path, const Warn& warn) {
  std::string bytes = read_file(path);
  const fbx::Record records = fbx::read_records(bytes);
  for (const fbx::Record& object : records.child("Objects").children) {
    for (const char* name : {"RelativeFilename", "FileName"}) {
      const std::string file(object.child(name).value(0).text);
      if (object.name == "Texture" && !file.empty()) find_companion(path.parent_path(), file);
    }
  }
  // assimp knows nothing of visibility, but passes over a connection whose record is renamed.
  const std::vector<const fbx::Record*> hidden = fbx::find_hidden_geometry(records);
  for (const fbx::Record* const connection : hidden)
    bytes[connection->name.data() - bytes.data()] = 'X';

  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  const aiScene* const scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
  if (scene == nullptr) fail("it is damaged or cut short: {}", one_line(importer.GetErrorString()));
  if (scene->mNumMeshes == 0)
    fail("there are no triangles to draw{}",
         hidden.empty() ? "" : ", as all its meshes are hidden");

  ModelData data;
  add_parts(*scene, add_meshes(*scene, data), metres_from_fbx(*scene), data);
  add_materials(fbx::read_materials(*scene, records), path.parent_path(), data, warn);
  finish_meshes(data);
  return data;
}

}  // namespace epipole
