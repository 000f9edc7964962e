// Times the loading of mesh files beside assimp, from their bytes to welded triangles with normals.

#include <assimp/postprocess.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>

#include "base/fail.h"
#include "epipole/model.h"
#include "epipole/shapes.h"
#include "support/folder.h"
#include "timing.h"

namespace epipole::bench {
namespace {

template <class Value>
void append_bytes(std::string& out, const Value& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

std::string as_obj(const Mesh& mesh) {
  std::string text;
  for (const glm::vec3& at : mesh.positions)
    text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", at.x, at.y, at.z);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
    text += fmt::format("f {} {} {}\n", mesh.indices[i] + 1, mesh.indices[i + 1] + 1,
                        mesh.indices[i + 2] + 1);
  return text;
}

std::string as_ply(const Mesh& mesh) {
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\n"
      "property float y\nproperty float z\nelement face {}\n"
      "property list uchar uint vertex_indices\nend_header\n",
      mesh.positions.size(), mesh.indices.size() / 3);
  for (const glm::vec3& at : mesh.positions) append_bytes(bytes, at);
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    if (i % 3 == 0) bytes += '\3';
    append_bytes(bytes, mesh.indices[i]);
  }
  return bytes;
}

std::string as_stl(const Mesh& mesh) {
  std::string bytes(80, ' ');
  append_bytes(bytes, static_cast<std::uint32_t>(mesh.indices.size() / 3));
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    bytes.append(sizeof(glm::vec3), '\0');
    for (std::size_t k = 0; k < 3; ++k) append_bytes(bytes, mesh.positions[mesh.indices[i + k]]);
    bytes.append(2, '\0');
  }
  return bytes;
}

void load_with_assimp(const std::string& path) {
  Assimp::Importer importer;
  if (importer.ReadFile(path, aiProcess_JoinIdenticalVertices | aiProcess_GenSmoothNormals) ==
      nullptr)
    fail("assimp cannot read {}", path);
}

}  // namespace

void time_loading(const Settings& settings) {
  if (std::string("loading").find(settings.only) == std::string::npos) return;
  const Mesh mesh = shapes::torus(0.5F, 0.2F, 1000, 500);
  test::Folder folder;
  fmt::print("\n| {} triangles | Epipole, ms | Times faster than assimp |\n|---|--:|--:|\n",
             mesh.indices.size() / 3);
  for (const auto& [name, write] :
       {std::pair{"a.obj", &as_obj}, {"a.ply", &as_ply}, {"a.stl", &as_stl}}) {
    const std::string path = folder.write(name, write(mesh));
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round < 3; ++round) {
      Scene scene;
      ours.push_back(milliseconds([&] { load_model(scene, path); }));
      theirs.push_back(milliseconds([&] { load_with_assimp(path); }));
    }
    fmt::print("| {} | {:.0f} | {:.1f} |\n", name, median(ours), median(theirs) / median(ours));
  }
}

}  // namespace epipole::bench
