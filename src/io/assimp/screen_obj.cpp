#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/assimp/screening.h"
#include "io/importers.h"

namespace epipole {
namespace {

std::string_view without_comment(std::string_view rest) {
  return trim(rest.substr(0, rest.find('#')));
}

bool is_element(std::string_view keyword) {
  return keyword == "f" || keyword == "l" || keyword == "p";
}

// From the end, where a mesh has one at once.
bool has_elements(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t start = bytes.find_last_of("\r\n") + 1;
    std::string_view line = bytes.substr(start);
    if (is_element(lower_case(take_word(line)))) return true;
    bytes = bytes.substr(0, start == 0 ? 0 : start - 1);
  }
  return false;
}

std::string whole_lines(std::string bytes) {
  std::string text = plain_lines(std::move(bytes));
  for (std::size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) {
    // A comment may end in a Windows folder's name.
    const std::size_t start = text.rfind('\n', at) + 1;
    if (text[start] != '#') text.replace(at, 2, "  ");
    at += 2;
  }
  return text;
}

// Of what follows a vertex's position. One number would be a weight, which means nothing here.
std::optional<glm::dvec3> colour_in(std::string_view rest) {
  std::string_view third = rest;
  for (int k = 0; k < 2; ++k) take_word(third);
  return trim(third).empty() ? std::nullopt : std::optional(take_point(rest));
}

// Checks their indices. `counts` are the positions, texture coordinates and normals in the whole
// file.
int count_corners(std::string_view rest, const std::array<std::size_t, 3>& counts) {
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
  return corners;
}

// Piece by piece, as assimp loses the colours within a longer line.
void append_line(std::string& out, std::string_view rest) {
  const auto take_vertex = [&] {
    const std::string_view word = take_word(rest);
    return word.substr(0, word.find('/'));
  };
  for (auto from = take_vertex(), to = take_vertex(); !to.empty(); from = to, to = take_vertex())
    out.append("l ").append(from).append(" ").append(to).append("\n");
}

void append_element(std::string& out, std::string_view keyword, std::string_view rest,
                    const std::array<std::size_t, 3>& counts) {
  const int corners = count_corners(rest, counts);
  if (keyword == "f" && corners < 3)
    fail("a face has only {} corners; is the file cut short?", corners);
  if (keyword == "l" && corners < 2)
    fail("a line has only {} of its two ends; is the file cut short?", corners);
  if (keyword == "l") {
    append_line(out, rest);
  } else {
    out.append(keyword).append(" ").append(rest);
  }
}

}  // namespace

Screened screen_obj(std::string bytes) {
  const std::string text = whole_lines(std::move(bytes));
  std::array<std::size_t, 3> counts{};
  Box bounds;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "v") add_vertex(rest, ++counts[0], bounds);
    counts[1] += keyword == "vt" ? 1 : 0;
    counts[2] += keyword == "vn" ? 1 : 0;
  });
  if (counts[0] == 0) fail("it has no vertices, or is not an OBJ file");

  Screened result{{}, origin_for(bounds)};
  std::string& out = result.bytes;
  out.reserve(text.size());
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    if (is_element(keyword) || keyword[0] == 'v') rest = without_comment(rest);
    if (keyword == "usemtl") result.materials.emplace(rest);
    if (is_element(keyword)) {
      append_element(out, keyword, rest, counts);
    } else if (keyword == "v") {
      // assimp skips a vertex with a count of numbers that it does not expect, which would shift
      // all later indices.
      append_point(out, keyword, take_point(rest) - result.origin);
      if (const auto colour = colour_in(rest)) append_point(out, "", *colour);
    } else if (keyword == "vn") {
      append_point(out, keyword, take_point(rest));
    } else {
      out.append(keyword).append(" ").append(rest);
    }
    out += '\n';
  });
  return result;
}

std::optional<Cloud> import_obj_cloud(std::string_view bytes, const DataOptions& options,
                                      const Warn& warn) {
  if (has_elements(bytes)) return std::nullopt;
  if (!options.colour_by.empty() && lower_case(options.colour_by) != "none")
    fail<OptionError>("an OBJ's vertices have no property '{}' to colour by", options.colour_by);
  Cloud cloud;
  for_each_statement(whole_lines(std::string(bytes)),
                     [&](std::string_view keyword, std::string_view rest) {
                       if (keyword == "cstype")
                         fail("free-form curves and surfaces are not read; export a mesh");
                       rest = without_comment(rest);
                       if (keyword == "vn") cloud.normals.emplace_back(take_point(rest));
                       if (keyword != "v") return;
                       cloud.positions.push_back(take_point(rest));
                       check_limit(cloud.positions.size(), limits::vertices, "vertices");
                       if (const auto colour = colour_in(rest)) cloud.colours.emplace_back(*colour);
                     });
  const std::size_t count = cloud.positions.size();
  if (count == 0) fail("it has no vertices, or is not an OBJ file");
  // A mesh that is cut before its faces looks the same.
  report(warn, "it has no faces, so its {} vertices are drawn as points", count);
  for (const auto& [name, values] :
       {std::pair{"normals", &cloud.normals}, std::pair{"colours", &cloud.colours}}) {
    if (values->empty() || values->size() == count) continue;
    report(warn, "its {} {} do not pair with them, and are left out", values->size(), name);
    values->clear();
  }
  return cloud;
}

}  // namespace epipole
