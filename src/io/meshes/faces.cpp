#include "io/meshes/faces.h"

#include <assimp/BaseImporter.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/geometric.hpp>

#include "base/fail.h"

namespace epipole {
namespace {

using FaceCorners = std::span<const std::uint32_t>;

// assimp cuts up only what an importer gives it.
class PolygonSource final : public Assimp::BaseImporter {
 public:
  static constexpr const char* extension = "polygons";

  PolygonSource(std::span<const FaceCorners> faces, std::span<const glm::vec3> positions)
      : faces_(faces), positions_(positions) {}

  bool CanRead(const std::string& /*file*/, Assimp::IOSystem* /*files*/,
               bool /*look_inside*/) const override {
    return true;
  }

  [[nodiscard]] const aiImporterDesc* GetInfo() const override {
    static const aiImporterDesc description{.mName = extension, .mFileExtensions = extension};
    return &description;
  }

 private:
  // The scene owns all that is made here.
  void InternReadFile(const std::string& /*file*/, aiScene* scene,
                      Assimp::IOSystem* /*files*/) override {
    scene->mRootNode = new aiNode;
    scene->mMeshes = new aiMesh* [1] { new aiMesh };
    scene->mNumMeshes = 1;
    aiMesh& mesh = *scene->mMeshes[0];
    mesh.mVertices = new aiVector3D[positions_.size()];
    for (const glm::vec3& at : positions_) mesh.mVertices[mesh.mNumVertices++] = {at.x, at.y, at.z};
    mesh.mFaces = new aiFace[faces_.size()];
    for (const FaceCorners corners : faces_) {
      aiFace& face = mesh.mFaces[mesh.mNumFaces++];
      face.mIndices = new unsigned[corners.size()];
      face.mNumIndices = corners.size();
      std::ranges::copy(corners, face.mIndices);
    }
  }

  std::span<const FaceCorners> faces_;
  std::span<const glm::vec3> positions_;
};

void cut_polygons(std::span<const FaceCorners> faces, std::span<const glm::vec3> positions,
                  std::vector<std::uint32_t>& indices) {
  Assimp::Importer importer;
  importer.RegisterLoader(new PolygonSource(faces, positions));  // Takes ownership.
  const aiScene* const scene =
      importer.ReadFileFromMemory(" ", 1, aiProcess_Triangulate, PolygonSource::extension);
  if (scene == nullptr)
    fail("its faces cannot be cut into triangles: {}", importer.GetErrorString());
  for (const aiFace& face : std::span(scene->mMeshes[0]->mFaces, scene->mMeshes[0]->mNumFaces))
    indices.insert(indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
}

// From the first corner, unless only the other diagonal leaves both halves facing one way.
void cut_quad(FaceCorners quad, std::span<const glm::vec3> positions,
              std::vector<std::uint32_t>& indices) {
  const auto folds_from = [&](std::size_t first) {
    const auto edge = [&](std::size_t k) {
      return glm::dvec3(positions[quad[(first + k) % 4]]) - glm::dvec3(positions[quad[first]]);
    };
    return glm::dot(glm::cross(edge(1), edge(2)), glm::cross(edge(2), edge(3))) < 0;
  };
  const std::size_t first = folds_from(0) && !folds_from(1) ? 1 : 0;
  for (const std::size_t k : {0, 1, 2, 0, 2, 3}) indices.push_back(quad[(first + k) % 4]);
}

}  // namespace

std::vector<std::uint32_t> triangulate(Faces faces, std::span<const glm::vec3> positions) {
  if (faces.corners.size() == 3 * faces.sizes.size()) return std::move(faces.corners);
  std::vector<std::uint32_t> indices;
  indices.reserve(3 * (faces.corners.size() - 2 * faces.sizes.size()));
  std::vector<FaceCorners> polygons;
  FaceCorners rest = faces.corners;
  for (const std::uint32_t size : faces.sizes) {
    const FaceCorners face = rest.first(size);
    rest = rest.subspan(size);
    if (size == 3) indices.insert(indices.end(), face.begin(), face.end());
    if (size == 4) cut_quad(face, positions, indices);
    if (size > 4) polygons.push_back(face);
  }
  if (!polygons.empty()) cut_polygons(polygons, positions, indices);
  return indices;
}

}  // namespace epipole
