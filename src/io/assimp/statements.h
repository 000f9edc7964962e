#pragma once

// What the text formats share: lines of a keyword and its words, and coordinates in them.

#include <functional>
#include <optional>
#include <string>

#include "base/geometry.h"

namespace epipole {

/// Calls visit(keyword in lower case, the rest) for each line of plain_lines() that has a keyword,
/// and puts the line's number before any Error.
void for_each_statement(std::string_view text,
                        const std::function<void(const std::string&, std::string_view)>& visit);

/// Like parse_number(), but also takes a decimal comma, and gives NaN for "nan" and "inf".
std::optional<double> parse_coordinate(std::string_view word);

/// Removes the three numbers at the start of `rest`. Throws Error.
glm::dvec3 take_point(std::string_view& rest);

/// Takes the file's vertex number `count` like that, and grows `bounds` by it.
glm::dvec3 add_vertex(std::string_view& rest, std::size_t count, Box& bounds);

void append_point(std::string& out, std::string_view keyword, glm::vec3 point);

/// The centre of a model that is far from the origin for its size, and otherwise 0.
glm::dvec3 origin_for(const Box& bounds);

}  // namespace epipole
