// Any PLY is handed on as little-endian binary, with only the properties that we use.

#include <algorithm>
#include <array>
#include <bit>

#include "base/fail.h"
#include "io/assimp/screening.h"
#include "io/ply/reader.h"

namespace epipole {
namespace {

using namespace ply;

struct Contents {
  std::vector<std::string> names;  // Of the values of a vertex.
  std::vector<double> vertices;
  std::size_t vertex_count = 0;
  std::string faces;
  std::size_t face_count = 0;
  // Where faces have colours or texture coordinates, each corner becomes a vertex with those added.
  std::vector<std::string> corner_names;
  std::vector<double> corners;
  std::size_t corner_count = 0;
};

template <class Value>
void append_binary(std::string& out, Value value) {
  out.append(std::bit_cast<std::array<char, sizeof(Value)>>(value).data(), sizeof(Value));
}

class Transcoder {
 public:
  explicit Transcoder(const Element& element) : element_(element) {
    for (const Property& property : element.properties) {
      names_.push_back(property.length_type ? "" : usual_name(property.name));
    }
  }

  void add_vertex(const std::vector<std::vector<double>>& values, Contents& contents) const {
    append_named(values, contents.vertices, contents.names);
    ++contents.vertex_count;
  }

  void add_face(const std::vector<std::vector<double>>& values, Contents& contents) const {
    const auto list = [&](std::string_view start) {
      const auto found = std::ranges::find_if(
          element_.properties, [&](const Property& p) { return p.name.starts_with(start); });
      return found == element_.properties.end() ? nullptr
                                                : &values[found - element_.properties.begin()];
    };
    const std::vector<double>* const indices = list("vertex_ind");
    if (indices == nullptr) fail("the header gives it no list 'vertex_indices'");
    if (indices->size() < 3) return;
    std::vector<double> own;
    std::vector<std::string> own_names;
    append_named(values, own, own_names);
    const std::vector<double>* const uvs = list("texcoord");

    append_binary(contents.faces, static_cast<std::uint32_t>(indices->size()));
    for (std::size_t k = 0; k < indices->size(); ++k) {
      const double index = (*indices)[k];
      if (!(index >= 0 && index < static_cast<double>(contents.vertex_count))) {
        fail("index {} is out of range for {} vertices", index, contents.vertex_count);
      }
      auto vertex = static_cast<std::size_t>(index);
      if (uvs != nullptr || !own.empty()) {
        const std::size_t width = contents.names.size();
        std::vector<double>& out = contents.corners;
        out.insert(out.end(), &contents.vertices[vertex * width],
                   &contents.vertices[vertex * width] + width);
        out.insert(out.end(), own.begin(), own.end());
        for (std::size_t i = 2 * k; uvs != nullptr && i < 2 * k + 2; ++i)
          out.push_back(i < uvs->size() ? (*uvs)[i] : 0);
        vertex = contents.corner_count++;
      }
      append_binary(contents.faces, static_cast<std::uint32_t>(vertex));
    }
    if (uvs != nullptr) own_names.insert(own_names.end(), {"s", "t"});
    if (contents.face_count++ == 0) contents.corner_names = own_names;
  }

 private:
  // Fills `names` only if it is empty.
  void append_named(const std::vector<std::vector<double>>& values, std::vector<double>& out,
                    std::vector<std::string>& names) const {
    const bool first = names.empty();
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (names_[k].empty()) continue;
      if (first) names.push_back(names_[k]);
      const Type type = element_.properties[k].type;
      const bool whole_colour = names_[k].size() > 2 && type.kind != 'f';
      out.push_back(values[k][0] / (!whole_colour ? 1 : type.size == 2 ? 65'535 : 255));
    }
  }

  const Element& element_;
  std::vector<std::string> names_;
};

Contents read_contents(const Header& header, Body body) {
  const auto vertex = std::ranges::find(header.elements, "vertex", &Element::name);
  if (vertex == header.elements.end() || vertex->count == 0) fail("it has no vertices");
  Contents contents;
  const std::vector<Transcoder> transcoders(header.elements.begin(), header.elements.end());
  body.for_each_record(
      header, [&](const Element& element, const std::vector<std::vector<double>>& values) {
        const Transcoder& transcoder = transcoders[&element - header.elements.data()];
        if (&element == &*vertex) transcoder.add_vertex(values, contents);
        if (element.name == "face") transcoder.add_face(values, contents);
      });
  if (contents.face_count == 0) fail("it has no face of three corners or more");
  if (contents.corner_count > 0) {
    for (const std::string& name : contents.corner_names) {
      std::ranges::replace(contents.names, name, std::string("replaced"));
      contents.names.push_back(name);
    }
    contents.vertices = std::move(contents.corners);
    contents.vertex_count = contents.corner_count;
  }
  return contents;
}

glm::dvec3 recentre(Contents& contents) {
  const std::size_t width = contents.names.size();
  std::array<std::size_t, 3> columns{};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::string name(1, "xyz"[k]);
    columns[k] = std::ranges::find(contents.names, name) - contents.names.begin();
    if (columns[k] == width) fail("its vertices have no property '{}'", name);
  }
  Box bounds;
  for (std::size_t at = 0; at < contents.vertices.size(); at += width) {
    const double* const vertex = &contents.vertices[at];
    const glm::dvec3 point(vertex[columns[0]], vertex[columns[1]], vertex[columns[2]]);
    if (is_finite(point)) bounds.add(point);
  }
  const glm::dvec3 origin = origin_for(bounds);
  for (std::size_t at = 0; at < contents.vertices.size(); at += width) {
    for (int k = 0; k < 3; ++k) contents.vertices[at + columns[k]] -= origin[k];
  }
  return origin;
}

}  // namespace

Screened screen_ply(std::string_view bytes) {
  const Header header = take_header(bytes);
  Contents contents = read_contents(header, {bytes, header.encoding});
  Screened result{"ply\nformat binary_little_endian 1.0\n", recentre(contents)};
  std::string& out = result.bytes;
  if (!header.texture.empty()) out += fmt::format("comment TextureFile {}\n", header.texture);
  // assimp drops a first byte of data that looks like a line end, so each vertex begins with a
  // spare.
  out += fmt::format("element vertex {}\nproperty uchar spare\n", contents.vertex_count);
  for (const std::string& name : contents.names) out += fmt::format("property float {}\n", name);
  out += fmt::format("element face {}\nproperty list uint uint vertex_indices\nend_header\n",
                     contents.face_count);
  for (std::size_t i = 0; i < contents.vertices.size(); ++i) {
    if (i % contents.names.size() == 0) out += '\1';
    append_binary(out, static_cast<float>(contents.vertices[i]));
  }
  out += contents.faces;
  return result;
}

}  // namespace epipole
