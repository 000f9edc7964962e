#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/importers.h"
#include "io/meshes/faces.h"
#include "io/meshes/finishing.h"
#include "io/meshes/materials.h"
#include "scene/primitives.h"

namespace epipole {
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

StatedMaterial fbx_material(const aiScene& scene, const aiMaterial& source) {
  const auto colour = [&](const char* key, unsigned type, unsigned index) {
    aiColor3D value(0);
    source.Get(key, type, index, value);
    return glm::vec3(value.r, value.g, value.b);
  };
  StatedMaterial material{.is_phong = source.GetName() != aiString(AI_DEFAULT_MATERIAL_NAME),
                          .diffuse = colour(AI_MATKEY_COLOR_DIFFUSE),
                          .ambient = colour(AI_MATKEY_COLOR_AMBIENT),
                          .specular = colour(AI_MATKEY_COLOR_SPECULAR),
                          .emissive = colour(AI_MATKEY_COLOR_EMISSIVE),
                          .diffuse_map = fbx_map(scene, source, aiTextureType_DIFFUSE),
                          .specular_map = fbx_map(scene, source, aiTextureType_SPECULAR),
                          .emissive_map = fbx_map(scene, source, aiTextureType_EMISSIVE),
                          .normal_map = fbx_map(scene, source, aiTextureType_NORMALS),
                          .bump_map = fbx_map(scene, source, aiTextureType_HEIGHT),
                          .opacity_map = fbx_map(scene, source, aiTextureType_OPACITY)};
  source.Get(AI_MATKEY_SHININESS, material.shininess);
  source.Get(AI_MATKEY_OPACITY, material.opacity);
  // A map replaces the colour.
  if (!material.diffuse_map.file.empty()) material.diffuse = glm::vec3(1);
  return material;
}

// Those of one kind among its faces.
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

// For each of the scene's meshes, a part for each kind of primitive in it, still to be placed.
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
  const std::string bytes = read_file(path);
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  const aiScene* const scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
  if (scene == nullptr) fail("it is damaged or cut short: {}", one_line(importer.GetErrorString()));
  if (scene->mNumMeshes == 0) fail("there are no triangles to draw");

  std::vector<StatedMaterial> materials;
  for (const aiMaterial* const material : std::span(scene->mMaterials, scene->mNumMaterials))
    materials.push_back(fbx_material(*scene, *material));
  ModelData data;
  add_parts(*scene, add_meshes(*scene, data), metres_from_fbx(*scene), data);
  add_materials(materials, path.parent_path(), data, warn);
  finish_meshes(data);
  return data;
}

}  // namespace epipole
