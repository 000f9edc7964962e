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

void append_element(std::string& out, std::string_view keyword, std::string_view rest,
                    const Counts& counts) {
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

struct Survey {
  std::array<std::size_t, 3> counts{};
  Box bounds;
  /// On the scale of the vertices' colours, if any has one.
  std::optional<glm::dvec3> white;
  bool has_free_forms = false;
};

Survey survey_of(std::string_view text) {
  Survey survey;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    tally(keyword, survey.counts);
    survey.has_free_forms |= keyword == "cstype";
    if (keyword != "v") return;
    rest = obj::without_comment(rest);
    add_vertex(rest, survey.counts[0], survey.bounds);
    const auto colour = obj::colour_in(rest);
    if (colour && survey.white != glm::dvec3(255))
      survey.white = glm::dvec3(is_in_bytes(*colour) ? 255 : 1);
  });
  return survey;
}

}  // namespace

Screened screen_obj(std::string bytes, const Warn& warn) {
  const std::string text = obj::whole_lines(std::move(bytes));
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
    if (keyword == "fo") keyword = "f";  // Its old name.
    const bool is_element = keyword == "f" || keyword == "l" || keyword == "p";
    if (is_element || keyword[0] == 'v') rest = obj::without_comment(rest);
    if (keyword == "usemtl") result.materials.emplace(rest);
    if (is_element) {
      append_element(out, keyword, rest, counts);
    } else if (keyword == "v") {
      // assimp skips a vertex with a count of numbers that it does not expect, which would shift
      // all later indices. One without a colour would shift all later colours.
      append_point(out, keyword, take_point(rest) - result.origin);
      if (survey.white) append_point(out, "", obj::colour_in(rest).value_or(*survey.white));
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
