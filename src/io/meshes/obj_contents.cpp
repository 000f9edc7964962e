#include "io/meshes/obj_contents.h"

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/meshes/statements.h"

namespace epipole {
namespace {

using namespace std::string_view_literals;
using Kind = ObjContents::Kind;
// There is one count for each part of a corner.
using Counts = std::array<std::size_t, 3>;
constexpr std::array corner_parts{"vertices"sv, "texture coordinates"sv, "normals"sv};

// Returns the part of a corner that refers to what this keyword defines.
std::optional<std::size_t> part_given_by(std::string_view keyword) {
  if (keyword == "v") return 0;
  if (keyword == "vt") return 1;
  return keyword == "vn" ? std::optional<std::size_t>(2) : std::nullopt;
}

// "fo" is an old keyword for a face.
std::optional<Kind> kind_of(std::string_view keyword) {
  constexpr std::array<std::pair<std::string_view, Kind>, 8> kinds{{{"f", Kind::face},
                                                                    {"fo", Kind::face},
                                                                    {"l", Kind::line},
                                                                    {"p", Kind::points},
                                                                    {"o", Kind::object},
                                                                    {"g", Kind::group},
                                                                    {"usemtl", Kind::material},
                                                                    {"mtllib", Kind::library}}};
  for (const auto& [name, kind] : kinds) {
    if (keyword == name) return kind;
  }
  return std::nullopt;
}

// The specification's keywords that change no polygon are ignored, as are control bytes at a file's
// end.
bool is_passed_over(std::string_view keyword) {
  static const std::vector<std::string_view> known = split(
      "s vp cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con mg bevel c_interp "
      "d_interp lod shadow_obj trace_obj ctech stech maplib usemap",
      " ");
  return static_cast<unsigned char>(keyword[0]) < ' ' || std::ranges::count(known, keyword) > 0;
}

// Windows writes a number that is none as "1.#IND".
std::string_view before_comment(std::string_view rest) {
  std::size_t mark = rest.find('#');
  while (mark != std::string_view::npos && rest.substr(0, mark).ends_with("1."))
    mark = rest.find('#', mark + 1);
  return rest.substr(0, mark);
}

// A comment or a name may end in a backslash too, as a Windows folder does.
bool goes_on(std::string_view line) {
  if (!line.ends_with('\\') || line.find('#') != std::string_view::npos) return false;
  return line.ends_with(" \\") || kind_of(lower_case(take_word(line))) <= Kind::points;
}

// Joins continued lines, and adds empty lines after each to keep the numbering.
std::string with_lines_joined(std::string_view text) {
  std::string joined;
  joined.reserve(text.size());
  for (std::size_t lines = 1; !text.empty(); ++lines) {
    const std::size_t end = text.find('\n');
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(end + 1);
    joined += line;
    if (goes_on(line)) {
      joined.back() = ' ';
    } else {
      joined.append(std::exchange(lines, 0), '\n');
    }
  }
  return joined;
}

// Does what plain_lines() does, and also joins continued lines.
std::string whole_lines(std::string bytes, const Warn& warn) {
  std::string text = plain_lines(std::move(bytes));
  // A single zero byte may be the end of a C string.
  if (const std::size_t first = text.find('\0'); first != text.npos && first != text.rfind('\0')) {
    report(warn, "it has {} zero bytes, as an unfinished copy does, so part may be missing",
           std::ranges::count(text, '\0'));
  }
  text.replace(text.find_last_not_of("\0\n"sv) + 1, std::string::npos, "\n");
  if (text.find('\\') != std::string::npos) text = with_lines_joined(text);
  if (!text.ends_with('\n')) {
    report(warn, "its last line ends in a backslash and does not go on, so part may be missing");
    text += '\n';
  }
  return text;
}

// Reads one stretch of lines, in parallel with the others.
class StretchReader {
 public:
  // `last_line` points to the start of the whole file's last line.
  StretchReader(std::string_view text, const char* last_line)
      : text_(text), last_line_(last_line) {}

  void count_vertices() {
    lines_ = for_each_statement(text_, [&](std::string_view keyword, std::string_view /*rest*/) {
      if (const auto part = part_given_by(keyword)) ++counts_[*part];
      has_free_forms_ |= keyword == "cstype";
    });
  }

  // Takes the counts of all earlier stretches, and adds this stretch's own to them.
  void follow(Counts& counts, std::size_t& lines) {
    for (std::size_t k = 0; k < 3; ++k) counts[k] += std::exchange(counts_[k], counts[k]);
    lines += std::exchange(lines_, lines);
  }

  // `contents` must already have room for all of the file's vertices.
  void read(ObjContents& contents) {
    all_ = {contents.positions.size(), contents.uvs.size(), contents.normals.size()};
    const auto read_one = [&](std::string_view keyword, std::string_view rest) {
      if (const auto part = part_given_by(keyword)) {
        read_values(*part, before_comment(rest), contents);
      } else if (const auto kind = kind_of(keyword)) {
        read_statement(*kind, rest);
      } else if (unknown_.empty() && !is_passed_over(keyword)) {
        unknown_ = keyword.substr(0, 40);
      }
    };
    try {
      for_each_statement(text_, read_one, lines_);
    } catch (const Error&) {
      fault_ = std::current_exception();
    }
  }

  // Returns the first unknown keyword, or else "".
  [[nodiscard]] const std::string& unknown() const { return unknown_; }

  void hand_over(ObjContents& contents) {
    if (fault_) std::rethrow_exception(fault_);
    contents.stretches.push_back(std::move(stretch_));
    contents.colours.insert(contents.colours.end(), colours_.begin(), colours_.end());
    contents.has_free_forms |= has_free_forms_;
  }

 private:
  void read_values(std::size_t part, std::string_view rest, ObjContents& contents) {
    const std::size_t index = counts_[part]++;
    if (part == 1) {
      const double u = take_coordinate(rest);
      const glm::dvec2 uv(u, trim(rest).empty() ? 0 : take_coordinate(rest));
      contents.uvs[index] = {uv.x, 1 - uv.y};
    } else if (part == 2) {
      contents.normals[index] = take_point(rest);
    } else {
      contents.positions[index] = take_point(rest);
      // One more number would be a weight, which means nothing here.
      std::string_view third = rest;
      for (int k = 0; k < 2; ++k) take_word(third);
      if (!trim(third).empty()) colours_.emplace_back(index, take_point(rest));
    }
  }

  void read_statement(Kind kind, std::string_view rest) {
    if (kind > Kind::points) {
      stretch_.statements.push_back({kind, 0});
      stretch_.names.emplace_back(rest);
      return;
    }
    const bool ends_file = rest.data() >= last_line_;
    rest = before_comment(rest);
    std::uint32_t count = 0;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest), ++count)
      read_corner(word, stretch_.corners.emplace_back());
    const std::uint32_t needed = kind == Kind::face ? 3 : kind == Kind::line ? 2 : 0;
    if (count < needed && (ends_file || count == 0)) {
      fail("a {} has only {} corners; is the file cut short?", kind == Kind::face ? "face" : "line",
           count);
    }
    if (count == 0) return;
    // Simplifying a mesh can leave such stubs. They are counted among the degenerate.
    for (; count < needed; ++count) stretch_.corners.push_back(stretch_.corners.back());
    stretch_.statements.push_back({kind, count});
  }

  void read_corner(std::string_view word, ObjContents::Corner& corner) const {
    for (std::size_t part = 0; part < 3 && !word.empty(); ++part) {
      const std::string_view number(word.begin(), std::ranges::find(word, '/'));
      word.remove_prefix(std::min(number.size() + 1, word.size()));
      if (part == 0 || (!number.empty() && all_[part] > 0)) corner[part] = index_in(number, part);
    }
  }

  // A negative index counts back from the latest entry.
  [[nodiscard]] std::uint32_t index_in(std::string_view word, std::size_t part) const {
    const bool is_back = word.starts_with('-');
    const std::string_view digits = word.substr(is_back || word.starts_with('+') ? 1 : 0);
    const char* const end = digits.data() + digits.size();
    std::size_t index = 0;
    if (digits.empty() || std::from_chars(digits.data(), end, index).ptr != end)
      fail("'{}' is not an index", word.substr(0, 40));
    const std::size_t count = (is_back ? counts_ : all_)[part];
    if (index < 1 || index > count)
      fail("index {} is out of range for {} {}", word.substr(0, 40), count, corner_parts[part]);
    return is_back ? count + 1 - index : index;
  }

  std::string_view text_;
  const char* last_line_;
  // These count this stretch alone until follow(), and from then on the file so far.
  Counts counts_{};
  std::size_t lines_ = 0;
  Counts all_{};
  ObjContents::Stretch stretch_;
  std::vector<std::pair<std::uint32_t, glm::vec3>> colours_;
  bool has_free_forms_ = false;
  std::string unknown_;
  std::exception_ptr fault_;
};

}  // namespace

ObjContents read_obj(std::string bytes, const Warn& warn) {
  constexpr std::size_t stretch_bytes = 100'000;
  const std::string text = whole_lines(std::move(bytes), warn);
  const char* const last_line = &text[text.rfind('\n', text.find_last_not_of('\n')) + 1];
  std::vector<StretchReader> readers;
  for (std::size_t first = 0, end = 0; first < text.size(); first = end) {
    end = text.find('\n', std::min(first + stretch_bytes, text.size() - 1)) + 1;
    readers.emplace_back(std::string_view(text).substr(first, end - first), last_line);
  }
  parallel_for(readers.size(), [&](std::size_t i) { readers[i].count_vertices(); });
  Counts counts{};
  std::size_t lines = 0;
  for (StretchReader& reader : readers) reader.follow(counts, lines);
  if (counts[0] == 0) fail("it has no vertices, or is not an OBJ file");
  for (std::size_t k = 0; k < 3; ++k) check_limit(counts[k], limits::vertices, corner_parts[k]);

  ObjContents contents;
  contents.positions.resize(counts[0]);
  contents.uvs.resize(counts[1]);
  contents.normals.resize(counts[2]);
  parallel_for(readers.size(), [&](std::size_t i) { readers[i].read(contents); });
  for (StretchReader& reader : readers) reader.hand_over(contents);
  const auto puzzled = std::ranges::find_if(
      readers, [](const StretchReader& reader) { return !reader.unknown().empty(); });
  if (puzzled != readers.end())
    report(warn, "lines with an unknown keyword, such as '{}', are left out",
           one_line(puzzled->unknown()));
  return contents;
}

}  // namespace epipole
