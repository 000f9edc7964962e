#include "io/meshes/statements.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

// Returns the box between the quartiles of a sample of the positions, along each axis.
Box middle_half_of(std::span<const glm::dvec3> positions) {
  std::vector<glm::dvec3> sample;
  for (std::size_t i = 0; i < positions.size(); i += 1 + positions.size() / 1000) {
    if (is_finite(positions[i])) sample.push_back(positions[i]);
  }
  Box middle;
  for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
    std::ranges::sort(sample, {}, [&](const glm::dvec3& position) { return position[axis]; });
    middle.low[axis] = sample[sample.size() / 4][axis];
    middle.high[axis] = sample[sample.size() - 1 - sample.size() / 4][axis];
  }
  return middle;
}

}  // namespace

std::size_t for_each_statement(
    std::string_view text, const std::function<void(const std::string&, std::string_view)>& visit,
    std::size_t lines_before) {
  std::size_t number = lines_before;
  try {
    while (!text.empty()) {
      ++number;
      std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      line = without_utf8_mark(line);  // Files that were joined have several byte order marks.
      const std::string keyword = lower_case(take_word(line));
      if (!keyword.empty() && keyword[0] != '#') visit(keyword, trim(line));
    }
  } catch (const Error& error) {
    fail("line {}: {}", number, error.what());
  }
  return number;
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

double take_coordinate(std::string_view& rest) {
  const std::string_view word = take_word(rest);
  if (word.empty()) fail("it has too few numbers; is the file cut short?");
  const auto value = parse_coordinate(word);
  if (!value) fail("'{}' is not a number", word.substr(0, 40));
  return *value;
}

glm::dvec3 take_point(std::string_view& rest) {
  glm::dvec3 point;
  for (int k = 0; k < 3; ++k) point[k] = take_coordinate(rest);
  return point;
}

void warn_of_surplus(std::string_view bytes, const Warn& warn) {
  if (bytes.find_first_not_of(std::string_view("\0\x1A\r\n ", 5)) != std::string_view::npos)
    report(warn, "it has {} bytes more than its header counts, which are left out", bytes.size());
}

glm::dvec3 origin_for(std::span<const glm::dvec3> positions) {
  Box bounds;
  for (const glm::dvec3& position : positions) {
    if (is_finite(position)) bounds.add(position);
  }
  if (bounds.empty()) return glm::dvec3(0);
  if (glm::length(bounds.centre()) > 10 * glm::length(bounds.size())) return bounds.centre();
  // A few strays, such as a marker at 0, must not cost all the rest their precision.
  const Box middle = middle_half_of(positions);
  const bool is_far =
      !middle.empty() && glm::length(middle.centre()) > 100 * glm::length(middle.size());
  return is_far ? middle.centre() : glm::dvec3(0);
}

std::vector<glm::vec3> counted_from(const glm::dvec3& origin,
                                    std::span<const glm::dvec3> positions) {
  std::vector<glm::vec3> offsets(positions.size());
  std::ranges::transform(positions, offsets.begin(),
                         [&](const glm::dvec3& position) { return glm::vec3(position - origin); });
  return offsets;
}

}  // namespace epipole
