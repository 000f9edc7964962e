#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "base/fail.h"
#include "epipole/limits.h"
#include "io/importers.h"
#include "io/meshes/faces.h"
#include "io/meshes/finishing.h"
#include "io/meshes/mtl.h"
#include "io/meshes/obj_cloud.h"
#include "io/meshes/statements.h"
#include "platform/file.h"

namespace epipole {
namespace {

using Corner = ObjContents::Corner;

// Returns a colour for each position, or no colours if no position has one.
std::vector<glm::vec4> vertex_colours(const ObjContents& contents) {
  if (contents.colours.empty()) return {};
  // One scale holds for the whole file, or a dark part would pass for a bright one.
  const bool has_bytes = std::ranges::any_of(
      contents.colours, [](const auto& entry) { return is_in_bytes(entry.second); });
  std::vector<glm::vec4> colours(contents.positions.size(), glm::vec4(1));
  for (const auto& [index, colour] : contents.colours)
    colours[index] = {colour / (has_bytes ? 255.0F : 1.0F), 1};
  return colours;
}

// Makes the meshes of one object, group or material after another.
class PartMaker {
 public:
  explicit PartMaker(const ObjContents& contents)
      : contents_(contents),
        origin_(origin_for(contents.positions)),
        colours_(vertex_colours(contents)),
        latest_(contents.positions.size()) {}

  void add_face(std::span<const Corner> corners) {
    Mesh& mesh = mesh_of(Primitive::triangles);
    for (const Corner& corner : corners) {
      // Most corners repeat the last on their position. Welding finds the others.
      Latest& latest = latest_[corner[0] - 1];
      if (latest.part != part_ || latest.uv != corner[1] || latest.normal != corner[2])
        latest = {part_, corner[1], corner[2], add_vertex(corner, mesh)};
      faces_.corners.push_back(latest.vertex);
    }
    faces_.sizes.push_back(corners.size());
  }

  void add_line(std::span<const Corner> corners) {
    Mesh& mesh = mesh_of(Primitive::lines);
    for (std::size_t i = 1; i < corners.size(); ++i) {
      for (const Corner& end : corners.subspan(i - 1, 2))
        mesh.indices.push_back(add_vertex({end[0]}, mesh));
    }
  }

  void add_points(std::span<const Corner> corners) {
    Mesh& mesh = mesh_of(Primitive::points);
    for (const Corner& corner : corners) mesh.indices.push_back(add_vertex(corner, mesh));
  }

  [[nodiscard]] bool is_empty() const {
    return std::ranges::all_of(meshes_, [](const Mesh& mesh) { return mesh.positions.empty(); });
  }

  void end_part(std::size_t material, ModelData& data) {
    for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
      Mesh mesh = std::exchange(mesh_of(primitive), {});
      if (mesh.positions.empty()) continue;
      mesh.primitive = primitive;
      if (!mesh.uvs[0].empty()) mesh.uvs[0].resize(mesh.positions.size(), no_uv);
      if (!mesh.normals.empty()) mesh.normals.resize(mesh.positions.size(), glm::vec3(0));
      if (primitive == Primitive::triangles) triangulate(std::exchange(faces_, {}), mesh);
      data.parts.push_back({data.meshes.size(), material, glm::translate(glm::dmat4(1), origin_)});
      data.meshes.push_back(std::move(mesh));
    }
    check_limit(data.parts.size(), limits::draws, "parts");
    ++part_;
  }

 private:
  static constexpr glm::vec2 no_uv{0, 1};

  /// Remembers the last vertex that was made for a position.
  struct Latest {
    std::uint32_t part;
    std::uint32_t uv;
    std::uint32_t normal;
    std::uint32_t vertex;
  };

  Mesh& mesh_of(Primitive primitive) { return meshes_[static_cast<std::size_t>(primitive)]; }

  std::uint32_t add_vertex(const Corner& corner, Mesh& mesh) const {
    const auto [position, uv, normal] = corner;
    const std::size_t vertex = mesh.positions.size();
    check_limit(vertex + 1, limits::vertices, "vertices");
    mesh.positions.emplace_back(contents_.positions[position - 1] - origin_);
    if (!colours_.empty()) mesh.colours.push_back(colours_[position - 1]);
    if (uv > 0) {
      mesh.uvs[0].resize(vertex, no_uv);
      mesh.uvs[0].push_back(contents_.uvs[uv - 1]);
    }
    if (normal > 0) {
      mesh.normals.resize(vertex, glm::vec3(0));
      mesh.normals.push_back(contents_.normals[normal - 1]);
    }
    return vertex;
  }

  const ObjContents& contents_;
  glm::dvec3 origin_;
  std::vector<glm::vec4> colours_;
  std::vector<Latest> latest_;
  std::uint32_t part_ = 1;
  std::array<Mesh, 3> meshes_;
  Faces faces_;
};

// Follows the statements, and begins a new part at each new name.
class ObjImporter {
 public:
  ObjImporter(const std::filesystem::path& path, const ObjContents& contents, const Warn& warn)
      : path_(path), warn_(warn), library_(path, warn), parts_(contents) {}

  void take(const ObjContents::Stretch& stretch) {
    std::span<const Corner> rest = stretch.corners;
    auto name = stretch.names.begin();
    for (const auto [kind, count] : stretch.statements) {
      if (count == 0) take_name(kind, *name++);
      if (kind == ObjContents::Kind::face) parts_.add_face(rest.first(count));
      if (kind == ObjContents::Kind::line) parts_.add_line(rest.first(count));
      if (kind == ObjContents::Kind::points) parts_.add_points(rest.first(count));
      rest = rest.subspan(count);
    }
  }

  ModelData finish() {
    end_part();
    std::vector<StatedMaterial> materials(used_.size());
    for (const auto& [name, index] : used_) materials[index] = library_.find(name);
    add_materials(materials, path_.parent_path(), data_, warn_);
    return std::move(data_);
  }

 private:
  void take_name(ObjContents::Kind kind, const std::string& name) {
    if (name.empty() && kind != ObjContents::Kind::group) return;
    if (kind == ObjContents::Kind::library) {
      library_.add(name);
      return;
    }
    std::string& current = kind == ObjContents::Kind::object  ? object_
                           : kind == ObjContents::Kind::group ? group_
                                                              : material_;
    if (current != name) end_part();
    current = name;
  }

  void end_part() {
    if (parts_.is_empty()) return;
    // A file with one material may never ask for it.
    const std::string& material = material_.empty() ? library_.latest() : material_;
    parts_.end_part(used_.try_emplace(material, used_.size()).first->second, data_);
  }

  const std::filesystem::path& path_;
  const Warn& warn_;
  MaterialLibrary library_;
  PartMaker parts_;
  std::string object_;
  std::string group_;
  std::string material_;
  std::map<std::string, std::size_t> used_;
  ModelData data_;
};

ModelData model_of(ObjContents contents, const std::filesystem::path& path, const Warn& warn) {
  if (contents.has_free_forms) report(warn, "its free-form curves and surfaces are left out");
  ObjImporter importer(path, contents, warn);
  for (ObjContents::Stretch& stretch : contents.stretches)
    importer.take(std::exchange(stretch, {}));
  return importer.finish();
}

}  // namespace

MeshesOrCloud import_obj(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn) {
  ObjContents contents = read_obj(read_file(path), warn);
  if (is_cloud(contents)) return cloud_of(std::move(contents), options, warn);
  ModelData data = model_of(std::move(contents), path, warn);
  finish_meshes(data);
  return data;
}

}  // namespace epipole
