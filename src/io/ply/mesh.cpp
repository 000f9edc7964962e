#include "io/ply/mesh.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <numeric>

#include "base/fail.h"
#include "epipole/limits.h"
#include "io/meshes/faces.h"
#include "io/meshes/finishing.h"
#include "io/meshes/materials.h"
#include "io/meshes/statements.h"
#include "scene/model/cloud.h"

namespace epipole::ply {
namespace {

// Locates up to three numbers of an element that belong together. One that it lacks reads as 0.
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
      if (is_colour && property.type.kind != 'f') whole_[k] = 255;
      has_shorts_ |= property.type.size == 2;
    }
  }

  [[nodiscard]] bool has(std::size_t k) const { return places_[k].has_value(); }
  [[nodiscard]] bool has_any() const { return has(0) || has(1) || has(2); }
  [[nodiscard]] bool has_shorts() const { return has_shorts_; }

  [[nodiscard]] glm::dvec3 in(const Record& record) const {
    const auto value = [&](std::size_t k) { return has(k) ? record[*places_[k]][0] : 0; };
    return glm::dvec3(value(0), value(1), value(2)) / whole_;
  }

 private:
  std::array<std::optional<std::size_t>, 3> places_;
  glm::dvec3 whole_{1};
  bool has_shorts_ = false;
};

// Locates the attributes of a vertex, or those that a face gives all its corners.
struct Attributes {
  explicit Attributes(const Element& element)
      : normal(element, {"nx", "ny", "nz"}),
        colour(element, {"red", "green", "blue"}, true),
        uv(element, {"s", "t"}),
        packed_colour(colour.has_any() ? std::nullopt : find_packed_colour(element)) {}

  void add(const Record& record, Mesh& mesh) const {
    if (normal.has_any()) mesh.normals.emplace_back(normal.in(record));
    if (colour.has_any()) mesh.colours.emplace_back(colour.in(record), 1);
    if (packed_colour)
      mesh.colours.emplace_back(unpack_colour(record[*packed_colour][0]) / 255.0F, 1);
    if (uv.has_any()) mesh.uvs[0].emplace_back(uv.in(record));
  }

  Columns normal;
  Columns colour;
  Columns uv;
  std::optional<std::size_t> packed_colour;
};

std::optional<std::size_t> place_in(const Element& element, std::string_view start) {
  const auto found = std::ranges::find_if(
      element.properties, [&](const Property& one) { return one.name.starts_with(start); });
  if (found == element.properties.end()) return std::nullopt;
  return found - element.properties.begin();
}

// Colours of 16 bits were read as bytes, as converters often keep bytes in them.
void rescale_shorts(std::vector<Mesh>& meshes, const Warn& warn) {
  float most = 0;
  for (const Mesh& mesh : meshes) {
    for (const glm::vec4& colour : mesh.colours)
      most = std::max({most, colour.r, colour.g, colour.b});
  }
  if (most <= 1) return;
  warn_if_dark(most * 255, warn);
  for (Mesh& mesh : meshes) {
    for (glm::vec4& colour : mesh.colours) colour = {glm::vec3(colour) * (255.0F / 65'535), 1};
  }
}

/// Makes meshes of the vertex and face records, with one part for each texture.
class MeshReader {
 public:
  MeshReader(const Element& vertex, const Element& face, std::size_t textures)
      : position_(vertex, {"x", "y", "z"}),
        of_vertex_(vertex),
        of_face_(face),
        indices_(place_in(face, "vertex_ind")),
        uvs_(place_in(face, "texcoord")),
        texture_(place_in(face, "texnumber")),
        vertex_count_(vertex.count),
        texture_count_(textures) {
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
    if (indices.empty()) return;
    auto& [faces, corners] = pieces_[texture_of(record)];
    // A shorter face repeats its last corner, and is counted among the degenerate.
    faces.sizes.push_back(std::max<std::size_t>(indices.size(), 3));
    for (std::size_t corner = 0; corner < faces.sizes.back(); ++corner) {
      const std::size_t k = std::min(corner, indices.size() - 1);
      if (!(indices[k] >= 0 && indices[k] < static_cast<double>(vertex_count_)))
        fail("index {} is out of range for {} vertices", indices[k], vertex_count_);
      faces.corners.push_back(static_cast<std::uint32_t>(indices[k]));
      of_face_.add(record, corners);
      if (!uvs_) continue;
      const std::vector<double>& uvs = record[*uvs_];
      corners.uvs[0].push_back(2 * k + 1 < uvs.size() ? glm::vec2(uvs[2 * k], uvs[2 * k + 1])
                                                      : glm::vec2(0));
    }
  }

  // Returns the first number that a face gives for a texture which the header does not list.
  [[nodiscard]] std::optional<double> unlisted_texture() const { return unlisted_texture_; }

  // Returns the texture of each part that it adds.
  std::vector<std::size_t> finish(ModelData& data, const Warn& warn) {
    if (pieces_.empty()) fail("its faces have no corners");
    const glm::dvec3 origin = origin_for(positions_);
    mesh_.positions = counted_from(origin, std::exchange(positions_, {}));
    std::vector<std::size_t> textures;
    for (auto& [texture, piece] : pieces_) {
      Mesh& mesh = piece.corners;
      if (pieces_.size() == 1 && mesh.normals.empty() && mesh.colours.empty() &&
          mesh.uvs[0].empty()) {
        std::swap(mesh, mesh_);
      } else {
        part_corners(piece);
      }
      for (glm::vec2& uv : mesh.uvs[0]) uv.y = 1 - uv.y;
      triangulate(std::move(piece.faces), mesh);
      data.parts.push_back(
          {textures.size(), textures.size(), glm::translate(glm::dmat4(1), origin)});
      data.meshes.push_back(std::move(mesh));
      textures.push_back(texture);
    }
    if ((of_face_.colour.has_any() ? of_face_ : of_vertex_).colour.has_shorts())
      rescale_shorts(data.meshes, warn);
    return textures;
  }

 private:
  // Holds the faces with one texture, and the attributes that they give their corners.
  struct Piece {
    Faces faces;
    Mesh corners;
  };

  // The number one past the last texture stands for none, which MeshLab writes as -1.
  std::size_t texture_of(const Record& record) {
    if (!texture_ || record[*texture_].empty()) return 0;
    const double number = record[*texture_][0];
    if (number < 0) return texture_count_;
    if (number < static_cast<double>(texture_count_)) return static_cast<std::size_t>(number);
    if (!unlisted_texture_) unlisted_texture_ = number;
    return texture_count_;
  }

  // Makes each corner a vertex of its own, with the attributes that its face gives it.
  void part_corners(Piece& piece) const {
    std::vector<std::uint32_t>& corners = piece.faces.corners;
    check_limit(corners.size(), limits::vertices, "vertices");
    const auto part = [&](const auto& of_vertices, auto& of_corners) {
      if (!of_corners.empty() || of_vertices.empty()) return;
      for (const std::uint32_t vertex : corners) of_corners.push_back(of_vertices[vertex]);
    };
    part(mesh_.positions, piece.corners.positions);
    part(mesh_.normals, piece.corners.normals);
    part(mesh_.colours, piece.corners.colours);
    part(mesh_.uvs[0], piece.corners.uvs[0]);
    std::iota(corners.begin(), corners.end(), 0);
  }

  Columns position_;
  Attributes of_vertex_;
  Attributes of_face_;
  std::optional<std::size_t> indices_;
  std::optional<std::size_t> uvs_;
  std::optional<std::size_t> texture_;
  std::size_t vertex_count_;
  std::size_t texture_count_;
  std::optional<double> unlisted_texture_;
  std::vector<glm::dvec3> positions_;
  Mesh mesh_;
  std::map<std::size_t, Piece> pieces_;
};

}  // namespace

ModelData read_mesh(const Header& header, Body body, const std::filesystem::path& folder,
                    const Warn& warn) {
  const Element* const vertex = header.find("vertex");
  const Element* const face = header.find("face");
  MeshReader reader(*vertex, *face, header.textures.size());
  body.for_each_record(header, [&](const Element& element, const Record& record) {
    if (&element == vertex) reader.add_vertex(record);
    if (&element == face) reader.add_face(record);
  });
  if (const std::optional<double> number = reader.unlisted_texture()) {
    report(
        warn,
        "faces with texnumber {} are drawn untextured, as the header has {} 'TextureFile' comments",
        *number, header.textures.size());
  }
  ModelData data;
  std::vector<StatedMaterial> materials;
  for (const std::size_t texture : reader.finish(data, warn))
    materials.push_back(
        {.diffuse_map = {texture < header.textures.size() ? header.textures[texture] : ""}});
  add_materials(materials, folder, data, warn);
  finish_meshes(data);
  return data;
}

}  // namespace epipole::ply
