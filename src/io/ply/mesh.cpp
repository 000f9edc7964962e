#include "io/ply/mesh.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>

#include "base/fail.h"
#include "epipole/limits.h"
#include "io/meshes/faces.h"
#include "io/meshes/finishing.h"
#include "io/meshes/materials.h"
#include "io/meshes/statements.h"

namespace epipole::ply {
namespace {

// Where an element has up to three numbers that belong together. One that it lacks is 0.
class Columns {
 public:
  Columns(const Element& element, std::initializer_list<std::string_view> names,
          bool is_colour = false) {
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
      const Property& property = element.properties[i];
      const auto* const name = std::ranges::find(names, usual_name(property.name));
      if (name == names.end() || property.length_type) continue;
      const auto k = static_cast<int>(name - names.begin());
      places_[k] = i;
      if (is_colour && property.type.kind != 'f')
        whole_[k] = property.type.size == 2 ? 65'535 : 255;
    }
  }

  [[nodiscard]] bool has(std::size_t k) const { return places_[k].has_value(); }
  [[nodiscard]] bool has_any() const { return has(0) || has(1) || has(2); }

  [[nodiscard]] glm::dvec3 in(const Record& record) const {
    const auto value = [&](std::size_t k) { return has(k) ? record[*places_[k]][0] : 0; };
    return glm::dvec3(value(0), value(1), value(2)) / whole_;
  }

 private:
  std::array<std::optional<std::size_t>, 3> places_;
  glm::dvec3 whole_{1};
};

// Those of a vertex, or of all corners of a face.
struct Attributes {
  explicit Attributes(const Element& element)
      : normal(element, {"nx", "ny", "nz"}),
        colour(element, {"red", "green", "blue"}, true),
        uv(element, {"s", "t"}) {}

  void add(const Record& record, Mesh& mesh) const {
    if (normal.has_any()) mesh.normals.emplace_back(normal.in(record));
    if (colour.has_any()) mesh.colours.emplace_back(colour.in(record), 1);
    if (uv.has_any()) mesh.uvs[0].emplace_back(uv.in(record));
  }

  Columns normal;
  Columns colour;
  Columns uv;
};

std::optional<std::size_t> list_in(const Element& element, std::string_view start) {
  const auto found = std::ranges::find_if(
      element.properties, [&](const Property& list) { return list.name.starts_with(start); });
  if (found == element.properties.end()) return std::nullopt;
  return found - element.properties.begin();
}

class MeshReader {
 public:
  MeshReader(const Element& vertex, const Element& face)
      : position_(vertex, {"x", "y", "z"}),
        of_vertex_(vertex),
        of_face_(face),
        indices_(list_in(face, "vertex_ind")),
        uvs_(list_in(face, "texcoord")),
        vertex_count_(vertex.count) {
    for (std::size_t k = 0; k < 3; ++k) {
      if (!position_.has(k)) fail("its vertices have no property '{}'", "xyz"[k]);
    }
    if (uvs_) of_face_.uv = Columns(face, {});
  }

  void add_vertex(const Record& record) {
    positions_.push_back(position_.in(record));
    of_vertex_.add(record, mesh_);
  }

  void add_face(const Record& record) {
    if (!indices_) fail("the header gives it no list 'vertex_indices'");
    const std::vector<double>& indices = record[*indices_];
    if (indices.size() < 3) return;
    faces_.sizes.push_back(indices.size());
    for (std::size_t k = 0; k < indices.size(); ++k) {
      if (!(indices[k] >= 0 && indices[k] < static_cast<double>(vertex_count_)))
        fail("index {} is out of range for {} vertices", indices[k], vertex_count_);
      faces_.corners.push_back(static_cast<std::uint32_t>(indices[k]));
      of_face_.add(record, corners_);
      if (!uvs_) continue;
      const std::vector<double>& uvs = record[*uvs_];
      corners_.uvs[0].push_back(2 * k + 1 < uvs.size() ? glm::vec2(uvs[2 * k], uvs[2 * k + 1])
                                                       : glm::vec2(0));
    }
  }

  void finish(ModelData& data) {
    if (faces_.sizes.empty()) fail("it has no face of three corners or more");
    const glm::dvec3 origin = origin_for(positions_);
    mesh_.positions = counted_from(origin, std::exchange(positions_, {}));
    if (!corners_.normals.empty() || !corners_.colours.empty() || !corners_.uvs[0].empty())
      part_corners();
    for (glm::vec2& uv : mesh_.uvs[0]) uv.y = 1 - uv.y;
    mesh_.indices = triangulate(std::move(faces_), mesh_.positions);
    data.parts.push_back({0, 0, glm::translate(glm::dmat4(1), origin)});
    data.meshes.push_back(std::move(mesh_));
  }

 private:
  // Makes each a vertex, with what its face gives it.
  void part_corners() {
    check_limit(faces_.corners.size(), limits::vertices, "vertices");
    const auto part = [&](auto& of_vertices, auto& of_corners) {
      if (of_corners.empty() && !of_vertices.empty()) {
        for (const std::uint32_t vertex : faces_.corners) of_corners.push_back(of_vertices[vertex]);
      }
      of_vertices = std::move(of_corners);
    };
    part(mesh_.positions, corners_.positions);
    part(mesh_.normals, corners_.normals);
    part(mesh_.colours, corners_.colours);
    part(mesh_.uvs[0], corners_.uvs[0]);
    std::iota(faces_.corners.begin(), faces_.corners.end(), 0);
  }

  Columns position_;
  Attributes of_vertex_;
  Attributes of_face_;
  std::optional<std::size_t> indices_;
  std::optional<std::size_t> uvs_;
  std::size_t vertex_count_;
  std::vector<glm::dvec3> positions_;
  Mesh mesh_;
  Mesh corners_;
  Faces faces_;
};

}  // namespace

ModelData read_mesh(const Header& header, Body body, const std::filesystem::path& folder,
                    const Warn& warn) {
  const Element* const vertex = header.find("vertex");
  const Element* const face = header.find("face");
  MeshReader reader(*vertex, *face);
  body.for_each_record(header, [&](const Element& element, const Record& record) {
    if (&element == vertex) reader.add_vertex(record);
    if (&element == face) reader.add_face(record);
  });
  ModelData data;
  reader.finish(data);
  add_materials({{{.diffuse_map = {header.texture}}}}, folder, data, warn);
  finish_meshes(data);
  return data;
}

}  // namespace epipole::ply
