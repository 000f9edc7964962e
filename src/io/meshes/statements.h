#pragma once

// The mesh readers share these functions, which read lines of a keyword and its words, and the
// coordinates in them.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "epipole/error.h"

namespace epipole {

/// Calls visit(keyword in lower case, the rest) for each line of plain_lines() that has a keyword,
/// and puts the line's number before any Error. Returns the last line's number.
std::size_t for_each_statement(
    std::string_view text, const std::function<void(const std::string&, std::string_view)>& visit,
    std::size_t lines_before = 0);

/// Reads a number as parse_number() does, but also takes a decimal comma, and gives NaN for "nan"
/// and "inf".
std::optional<double> parse_coordinate(std::string_view word);

/// Each removes its numbers from the start of `rest`. Throws Error.
double take_coordinate(std::string_view& rest);
glm::dvec3 take_point(std::string_view& rest);

/// Warns of the bytes that follow all that a binary file's header counts, unless they are padding.
void warn_of_surplus(std::string_view bytes, const Warn& warn);

/// Returns the centre of a model that is mostly far from the origin for its size, and otherwise 0.
/// Counting from it keeps the precision of map coordinates.
glm::dvec3 origin_for(std::span<const glm::dvec3> positions);
std::vector<glm::vec3> counted_from(const glm::dvec3& origin,
                                    std::span<const glm::dvec3> positions);

}  // namespace epipole
