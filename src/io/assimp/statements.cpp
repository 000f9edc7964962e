#include "io/assimp/statements.h"

#include <fmt/compile.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"

namespace epipole {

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

glm::dvec3 add_vertex(std::string_view& rest, std::size_t count, Box& bounds) {
  check_limit(count, limits::vertices, "vertices");
  const glm::dvec3 point = take_point(rest);
  if (is_finite(point)) bounds.add(point);
  return point;
}

void append_point(std::string& out, std::string_view keyword, glm::vec3 point) {
  std::array<char, 64> text;  // A float takes at most 17.
  out.append(keyword).append(text.data(), fmt::format_to(text.data(), FMT_COMPILE(" {} {} {}"),
                                                         point.x, point.y, point.z));
}

glm::dvec3 origin_for(const Box& bounds) {
  const bool far =
      !bounds.empty() && glm::length(bounds.centre()) > 10 * glm::length(bounds.size());
  return far ? bounds.centre() : glm::dvec3(0);
}

}  // namespace epipole
