#include <cstring>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/importers.h"
#include "io/meshes/finishing.h"
#include "io/meshes/statements.h"
#include "platform/file.h"

namespace epipole {
namespace {

constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

template <class Value>
Value value_at(std::string_view bytes, std::size_t at) {
  Value value;
  std::memcpy(&value, &bytes[at], sizeof(value));
  return value;
}

// A facet's last two bytes may hold five bits of each colour, and a flag. VisCAM has red at the
// top, and sets the flag. Materialise has red at the bottom, and names the part's colour in the
// title. It clears the flag, but MeshLab sets it there too.
std::vector<glm::vec4> facet_colours(std::string_view bytes, std::size_t count) {
  constexpr unsigned flag = 0x8000;
  const auto spare_of = [&](std::size_t facet) {
    return value_at<std::uint16_t>(bytes, stl_header_bytes + (facet + 1) * facet_bytes - 2);
  };
  const std::size_t named = bytes.substr(0, stl_title_bytes).find("COLOR=");
  const bool is_materialise = named != std::string_view::npos;
  unsigned all_bits = 0;
  for (std::size_t i = 0; i < count; ++i) all_bits |= spare_of(i);
  if (all_bits < (is_materialise ? 1 : flag)) return {};

  const glm::vec3 plain = is_materialise
                              ? glm::vec3(value_at<glm::u8vec3>(bytes, named + 6)) / 255.0F
                              : glm::vec3(0.6F);
  std::vector<glm::vec4> colours;
  colours.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned bits = spare_of(i);
    glm::vec3 colour = glm::vec3(bits >> 10U & 31U, bits >> 5U & 31U, bits & 31U) / 31.0F;
    if (is_materialise) std::swap(colour.r, colour.b);
    const bool is_plain = is_materialise ? bits == flag : bits < flag;
    colours.insert(colours.end(), 3, glm::vec4(is_plain ? plain : colour, 1));
  }
  return colours;
}

Mesh read_binary_stl(std::string_view bytes, std::size_t count, const Warn& warn) {
  // A writer that cannot go back to its header leaves the count at 0.
  if (count == 0 && bytes.size() > stl_header_bytes &&
      (bytes.size() - stl_header_bytes) % facet_bytes == 0) {
    count = (bytes.size() - stl_header_bytes) / facet_bytes;
    report(warn,
           "its header counts no triangles, so some may be missing after the {} that it holds",
           count);
  }
  check_limit(count, limits::triangles, "triangles");
  const std::size_t size = stl_header_bytes + count * facet_bytes;
  if (bytes.size() < size) fail("the file is cut short: {} of {} bytes", bytes.size(), size);
  if (count == 0) fail("its header counts no triangles");
  if (bytes.size() >= size + facet_bytes) warn_of_surplus(bytes.substr(size), warn);
  Mesh mesh{.colours = facet_colours(bytes, count)};
  mesh.positions.reserve(3 * count);
  for (std::size_t at = stl_header_bytes; at < size; at += facet_bytes) {
    // The first vector is the facet's normal. It is not used, as it would leave curved surfaces
    // faceted.
    const auto points = value_at<std::array<glm::vec3, 4>>(bytes, at);
    mesh.positions.insert(mesh.positions.end(), points.begin() + 1, points.end());
  }
  return mesh;
}

Mesh read_text_stl(std::string_view text, glm::dvec3& origin) {
  std::vector<glm::dvec3> corners;
  bool has_ended = false;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    has_ended =
        keyword == "endsolid" || (keyword == "end" && lower_case(take_word(rest)) == "solid");
    if (keyword == "endfacet" && corners.size() % 3 != 0)
      fail("a facet does not have three vertices");
    if (keyword != "vertex") return;
    check_limit(corners.size() + 1, limits::vertices, "vertices");
    corners.push_back(take_point(rest));
  });
  if (corners.empty()) fail("it has no facets, or is not an STL file");
  if (!has_ended || corners.size() % 3 != 0)
    fail("the file is cut short: it does not end with 'endsolid'");
  origin = origin_for(corners);
  return {.positions = counted_from(origin, corners)};
}

Mesh read_stl(std::string bytes, glm::dvec3& origin, const Warn& warn) {
  const std::size_t count =
      bytes.size() < stl_header_bytes ? 0 : value_at<std::uint32_t>(bytes, stl_title_bytes);
  if (bytes.size() == stl_header_bytes + count * facet_bytes)
    return read_binary_stl(bytes, count, warn);
  refuse_utf16(bytes);
  // A binary file may begin with "solid" too, but only text is free of zero bytes, up to the marks
  // with which C and DOS end it.
  const std::size_t end = bytes.find_last_not_of(std::string_view("\0\x1A", 2)) + 1;
  if (bytes.find('\0') < std::min<std::size_t>(end, 1000) ||
      (end <= stl_title_bytes && bytes.size() >= stl_header_bytes))
    return read_binary_stl(bytes, count, warn);
  bytes.resize(end);
  return read_text_stl(plain_lines(std::move(bytes)), origin);
}

}  // namespace

ModelData import_stl(const std::filesystem::path& path, const Warn& warn) {
  glm::dvec3 origin(0);
  Mesh mesh = read_stl(read_file(path), origin, warn);
  mesh.indices.resize(mesh.positions.size());
  std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  ModelData data;
  data.add(std::move(mesh), {.two_sided = true}, glm::translate(glm::dmat4(1), origin));
  finish_meshes(data);
  return data;
}

}  // namespace epipole
