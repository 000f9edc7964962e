#include "io/assimp/obj_text.h"

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::obj {

std::string whole_lines(std::string bytes, const Warn& warn) {
  std::string text = plain_lines(std::move(bytes));
  // One may be the end of a C string.
  if (const auto zeros = std::ranges::count(text, '\0'); zeros > 1)
    report(warn, "it has {} zero bytes, as an unfinished copy does, so part may be missing", zeros);
  text.replace(text.find_last_not_of(std::string_view("\0\n", 2)) + 1, std::string::npos, "\n");
  for (std::size_t at = 0; (at = text.find("\\\n", at)) != std::string::npos;) {
    // A comment may end in a Windows folder's name.
    const std::size_t start = text.rfind('\n', at) + 1;
    if (text[start] != '#') text.replace(at, 2, "  ");
    at += 2;
  }
  if (!text.ends_with('\n')) {
    report(warn, "its last line ends in a backslash and does not go on, so part may be missing");
    text += '\n';
  }
  return text;
}

Element element_of(std::string_view keyword) {
  if (keyword == "f" || keyword == "fo") return Element::face;  // The second is its old name.
  return keyword == "l" ? Element::line : keyword == "p" ? Element::point : Element::none;
}

std::string_view without_comment(std::string_view rest) {
  return trim(rest.substr(0, rest.find('#')));
}

std::optional<glm::dvec3> colour_in(std::string_view rest) {
  std::string_view third = rest;
  for (int k = 0; k < 2; ++k) take_word(third);
  return trim(third).empty() ? std::nullopt : std::optional(take_point(rest));
}

std::size_t checked_index(std::string_view word, std::size_t count, std::string_view what) {
  const std::string_view digits =
      word.substr(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
  const char* const end = digits.data() + digits.size();
  std::size_t index = 0;
  if (digits.empty() || std::from_chars(digits.data(), end, index).ptr != end)
    fail("'{}' is not an index", word.substr(0, 40));
  if (index < 1 || index > count)
    fail("index {} is out of range for {} {}", word.substr(0, 40), count, what);
  return index;
}

}  // namespace epipole::obj
