#pragma once

// assimp 5.2 keeps coordinates as floats, and takes some damaged files in silence or never returns
// from them. So each file is checked first, and handed on in a form that assimp reads correctly.

#include <functional>
#include <glm/vec3.hpp>
#include <optional>
#include <set>
#include <string>

#include "base/geometry.h"

namespace epipole {

struct Screened {
  std::string bytes;
  /// What was subtracted from every position, to keep the precision of map coordinates.
  glm::dvec3 origin{0};
  /// The materials that an OBJ asks for.
  std::set<std::string> materials{};
};

Screened screen_obj(std::string bytes);
Screened screen_stl(std::string bytes);
Screened screen_ply(std::string_view bytes);

/// An MTL file in the few forms that assimp knows. Adds its materials' names to `names`.
/// assimp ignores a map's scale and offset, so each map is named "|su|sv|ou|ov|file".
std::string screen_mtl(std::string bytes, std::set<std::string>& names);

/// Calls visit(keyword in lower case, the rest) for each line of plain_lines() that has a keyword,
/// and puts the line's number before any Error.
void for_each_statement(std::string_view text,
                        const std::function<void(const std::string&, std::string_view)>& visit);

/// Like parse_number(), but also takes a decimal comma, and gives NaN for "nan" and "inf".
std::optional<double> parse_coordinate(std::string_view word);

/// The centre of a model that is far from the origin for its size, and otherwise 0.
glm::dvec3 origin_for(const Box& bounds);

}  // namespace epipole
