#pragma once

// assimp 5.2 keeps coordinates as floats, and takes some damaged files in silence or never returns
// from them. So each file is checked first, and handed on in a form that assimp reads correctly.

#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "base/geometry.h"

namespace epipole {

struct Screened {
  std::string bytes;
  /// What was subtracted from every position, to keep the precision of map coordinates.
  glm::dvec3 origin{0};
};

Screened screen_obj(std::string bytes);
Screened screen_stl(std::string bytes);
Screened screen_ply(std::string_view bytes);

/// An MTL file with its keywords in the letter case that assimp knows.
std::string screen_mtl(std::string bytes);

/// Without a UTF-8 mark, with "\n" for every line end, and with one at the end.
std::string plain_lines(std::string text);

/// Like parse_number(), but also takes a decimal comma, and gives NaN for "nan" and "inf".
std::optional<double> parse_coordinate(std::string_view word);

/// The centre of a model that is far from the origin for its size, and otherwise 0.
glm::dvec3 origin_for(const Box& bounds);

}  // namespace epipole
