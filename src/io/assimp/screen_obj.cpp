#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "io/assimp/obj_text.h"
#include "io/assimp/screening.h"

namespace epipole {
namespace {

// assimp knows others by their first letter, and would take `parm` for points and `lod` for a line.
constexpr std::array<std::string_view, 5> passed_keywords{"vt", "usemtl", "mtllib", "o", "g"};

// Of positions, texture coordinates and normals.
struct Counts {
  std::array<std::size_t, 3> all{};
  /// What a negative index may reach back over.
  std::array<std::size_t, 3> so_far{};
};

void tally(std::string_view keyword, std::array<std::size_t, 3>& counts) {
  counts[0] += keyword == "v" ? 1 : 0;
  counts[1] += keyword == "vt" ? 1 : 0;
  counts[2] += keyword == "vn" ? 1 : 0;
}

// Checks their indices.
int count_corners(std::string_view rest, const Counts& counts) {
  constexpr std::array<std::string_view, 3> names{"vertices", "texture coordinates", "normals"};
  int corners = 0;
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++corners) {
    for (std::size_t k = 0; k < 3 && !word.empty(); ++k) {
      const std::string_view part = word.substr(0, word.find('/'));
      word.remove_prefix(std::min(part.size() + 1, word.size()));
      if (k > 0 && (part.empty() || counts.all[k] == 0)) continue;
      obj::checked_index(part, (part.starts_with('-') ? counts.so_far : counts.all)[k], names[k]);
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

void append_element(std::string& out, obj::Element element, std::string_view rest,
                    const Counts& counts) {
  const int corners = count_corners(rest, counts);
  if (element == obj::Element::face && corners < 3)
    fail("a face has only {} corners; is the file cut short?", corners);
  if (element == obj::Element::line && corners < 2)
    fail("a line has only {} of its two ends; is the file cut short?", corners);
  if (element == obj::Element::line) {
    append_line(out, rest);
  } else {
    out.append(element == obj::Element::face ? "f " : "p ").append(rest);
  }
}

struct Survey {
  std::array<std::size_t, 3> counts{};
  std::vector<glm::dvec3> positions;
  Box bounds;
  /// For each position, unless none has one.
  std::vector<std::optional<glm::vec3>> colours;
  /// One scale holds for the whole file, or a dark part would pass for a bright one.
  float white = 1;
  bool has_free_forms = false;
};

Survey survey_of(std::string_view text) {
  Survey survey;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    tally(keyword, survey.counts);
    survey.has_free_forms |= keyword == "cstype";
    if (keyword != "v") return;
    rest = obj::without_comment(rest);
    survey.positions.push_back(add_vertex(rest, survey.counts[0], survey.bounds));
    const auto colour = obj::colour_in(rest);
    if (colour || !survey.colours.empty()) survey.colours.resize(survey.counts[0]);
    if (!colour) return;
    survey.colours.back() = *colour;
    if (is_in_bytes(*colour)) survey.white = 255;
  });
  return survey;
}

// assimp skips a vertex with a count of numbers that it does not expect, which would shift all
// later indices. One without a colour would shift all later colours.
void append_vertex(std::string& out, const Survey& survey, std::size_t index,
                   const glm::dvec3& origin) {
  append_point(out, "v", survey.positions[index] - origin);
  if (survey.colours.empty()) return;
  const glm::vec3 colour = survey.colours[index].value_or(glm::vec3(survey.white));
  append_point(out, "", colour / survey.white);
}

}  // namespace

Screened screen_obj(std::string bytes, const Warn& warn) {
  const std::string text = obj::whole_lines(std::move(bytes), warn);
  const Survey survey = survey_of(text);
  if (survey.counts[0] == 0) fail("it has no vertices, or is not an OBJ file");
  if (survey.has_free_forms) report(warn, "its free-form curves and surfaces are left out");

  // assimp refuses a file of under 16 bytes.
  Screened result{std::string(16, '\n'), origin_for(survey.bounds)};
  std::string& out = result.bytes;
  out.reserve(text.size() + out.size());
  Counts counts{survey.counts};
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    tally(keyword, counts.so_far);
    const obj::Element element = obj::element_of(keyword);
    if (element != obj::Element::none || keyword[0] == 'v') rest = obj::without_comment(rest);
    if (keyword == "usemtl") result.materials.emplace(rest);
    if (element != obj::Element::none) {
      append_element(out, element, rest, counts);
    } else if (keyword == "v") {
      append_vertex(out, survey, counts.so_far[0] - 1, result.origin);
    } else if (keyword == "vn") {
      append_point(out, keyword, take_point(rest));
    } else if (std::ranges::count(passed_keywords, keyword) > 0) {
      // assimp ends a line at these, and would read what follows unchecked. A last backslash would
      // swallow the next line.
      rest = rest.substr(0, rest.find_first_of(std::string_view("\0\f", 2)));
      out.append(keyword).append(" ").append(rest.substr(0, rest.find_last_not_of('\\') + 1));
    }
    out += '\n';
  });
  return result;
}

}  // namespace epipole
