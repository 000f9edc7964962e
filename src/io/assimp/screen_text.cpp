#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/assimp/screening.h"

namespace epipole {
namespace {

std::string_view without_comment(std::string_view rest) {
  return trim(rest.substr(0, rest.find('#')));
}

// Removes the three numbers at the start of `rest`.
glm::dvec3 take_point(std::string_view& rest) {
  glm::dvec3 point{0};
  for (int k = 0; k < 3; ++k) {
    const std::string_view word = take_word(rest);
    if (word.empty()) fail("three numbers are needed, and there are {}; is the file cut short?", k);
    const auto value = parse_coordinate(word);
    if (!value) fail("'{}' is not a number", word.substr(0, 40));
    point[k] = *value;
  }
  return point;
}

void add_vertex(std::string_view rest, std::size_t count, Box& bounds) {
  check_limit(count, limits::vertices, "vertices");
  if (const glm::dvec3 point = take_point(rest); is_finite(point)) bounds.add(point);
}

void append_point(std::string& out, std::string_view keyword, glm::vec3 point) {
  std::array<char, 64> text;  // A float takes at most 17.
  out.append(keyword).append(text.data(), fmt::format_to(text.data(), FMT_COMPILE(" {} {} {}"),
                                                         point.x, point.y, point.z));
}

// `counts` are the positions, texture coordinates and normals in the whole file.
void check_face(std::string_view rest, const std::array<std::size_t, 3>& counts) {
  constexpr std::array<std::string_view, 3> names{"vertices", "texture coordinates", "normals"};
  int corners = 0;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++corners) {
    for (std::size_t k = 0; k < 3 && !word.empty(); ++k) {
      const std::string_view part = word.substr(0, word.find('/'));
      word.remove_prefix(std::min(part.size() + 1, word.size()));
      if (k > 0 && (part.empty() || counts[k] == 0)) continue;
      const std::string_view digits =
          part.substr(part.starts_with('-') || part.starts_with('+') ? 1 : 0);
      const char* const end = digits.data() + digits.size();
      std::size_t index = 0;
      const bool is_whole = std::from_chars(digits.data(), end, index).ptr == end;
      if (!is_whole || index < 1 || index > counts[k]) {
        fail("index {} is out of range for {} {}", part.substr(0, 40), counts[k], names[k]);
      }
    }
  }
  if (corners < 3) fail("a face has only {} corners; is the file cut short?", corners);
}

void join_continued_lines(std::string& text) {
  for (std::size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) {
    // A comment may end in a Windows folder's name.
    const std::size_t start = text.rfind('\n', at) + 1;
    if (text[start] != '#') text.replace(at, 2, "  ");
    at += 2;
  }
}

}  // namespace

void for_each_statement(std::string_view text,
                        const std::function<void(const std::string&, std::string_view)>& visit) {
  std::size_t number = 0;
  try {
    while (!text.empty()) {
      ++number;
      std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      const std::string keyword = lower_case(take_word(line));
      if (!keyword.empty() && keyword[0] != '#') visit(keyword, trim(line));
    }
  } catch (const Error& error) {
    fail("line {}: {}", number, error.what());
  }
}

std::optional<double> parse_coordinate(std::string_view word) {
  if (const auto value = parse_number(word)) return value;
  std::string text = lower_case(word);
  std::ranges::replace(text, ',', '.');
  for (const std::string_view name : {"nan", "inf", "#ind"}) {
    if (text.find(name) != std::string::npos) return std::numeric_limits<double>::quiet_NaN();
  }
  return text.ends_with('.') ? std::nullopt : parse_number(text);
}

glm::dvec3 origin_for(const Box& bounds) {
  const bool far =
      !bounds.empty() && glm::length(bounds.centre()) > 10 * glm::length(bounds.size());
  return far ? bounds.centre() : glm::dvec3(0);
}

Screened screen_obj(std::string bytes) {
  std::string text = plain_lines(std::move(bytes));
  join_continued_lines(text);
  std::array<std::size_t, 3> counts{};
  bool has_faces = false;
  Box bounds;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "v") add_vertex(rest, ++counts[0], bounds);
    counts[1] += keyword == "vt" ? 1 : 0;
    counts[2] += keyword == "vn" ? 1 : 0;
    has_faces = has_faces || keyword == "f";
  });
  if (counts[0] == 0) fail("it has no vertices, or is not an OBJ file");

  Screened result{{}, origin_for(bounds)};
  if (!has_faces)
    fail(
        "there are no triangles to draw, only points or lines; those are read from PLY, glTF and "
        "tables");
  std::string& out = result.bytes;
  out.reserve(text.size());
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "f" || keyword[0] == 'v') rest = without_comment(rest);
    if (keyword == "usemtl") result.materials.emplace(rest);
    if (keyword == "f") check_face(rest, counts);
    if (keyword == "v" || keyword == "vn") {
      const glm::dvec3 point = take_point(rest);
      append_point(out, keyword, keyword == "v" ? point - result.origin : point);
      // assimp skips a vertex with a count of numbers that it does not expect, which would shift
      // all later indices. Only a colour may follow; a weight means nothing to a polygon.
      std::string_view third = rest;
      for (int k = 0; k < 2; ++k) take_word(third);
      if (keyword == "v" && !trim(third).empty()) append_point(out, "", take_point(rest));
    } else {
      out.append(keyword).append(" ").append(rest);
    }
    out += '\n';
  });
  return result;
}

Screened screen_stl(std::string bytes) {
  constexpr std::size_t header = 84;
  constexpr std::size_t record = 50;
  std::uint32_t count = 0;
  if (bytes.size() >= header) std::memcpy(&count, &bytes[header - 4], 4);
  const std::size_t size = header + count * record;
  // A binary file may begin with "solid" too, but only text is free of zero bytes.
  if (size == bytes.size() || bytes.substr(0, 1000).find('\0') != std::string::npos) {
    if (size != bytes.size()) refuse_utf16(bytes);
    check_limit(count, limits::triangles, "triangles");
    if (bytes.size() < size) fail("the file is cut short: {} of {} bytes", bytes.size(), size);
    if (count == 0) fail("there are no triangles to draw");
    bytes.resize(size);
    return {std::move(bytes)};
  }

  const std::string text = plain_lines(std::move(bytes));
  Box bounds;
  std::size_t vertices = 0;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "vertex") add_vertex(rest, ++vertices, bounds);
  });
  Screened result{"solid model\n", origin_for(bounds)};
  std::size_t corners = 0;
  std::string last;
  for_each_statement(text, [&](const std::string& keyword, std::string_view rest) {
    last = keyword == "end" ? keyword + lower_case(take_word(rest)) : keyword;
    if (keyword == "endfacet" && corners % 3 != 0) fail("a facet does not have three vertices");
    if (keyword != "vertex") return;
    if (corners++ % 3 == 0) result.bytes += "facet normal 0 0 0\n";
    append_point(result.bytes, keyword, take_point(rest) - result.origin);
    result.bytes += '\n';
  });
  if (corners == 0) fail("it has no facets, or is not an STL file");
  if (last != "endsolid" || corners % 3 != 0) {
    fail("the file is cut short: it does not end with 'endsolid'");
  }
  result.bytes += "endsolid model\n";
  return result;
}

}  // namespace epipole
