#pragma once

// assimp 5.2 keeps coordinates as floats, and takes some damaged files in silence or never returns
// from them. So each file is checked first, and handed on in a form that assimp reads correctly.

#include <set>
#include <string>

#include "epipole/error.h"
#include "io/assimp/statements.h"

namespace epipole {

struct Screened {
  std::string bytes;
  /// What was subtracted from every position, to keep the precision of map coordinates.
  glm::dvec3 origin{0};
  /// The materials that an OBJ asks for.
  std::set<std::string> materials{};
};

/// Some exporters write colours from 0 to 255, where 0 to 1 is usual.
inline bool is_in_bytes(const glm::dvec3& colour) { return colour.r + colour.g + colour.b > 6; }

Screened screen_obj(std::string bytes, const Warn& warn);
Screened screen_stl(std::string bytes);
Screened screen_ply(std::string_view bytes);

/// An MTL file in the few forms that assimp knows. Adds its materials' names to `names`.
/// assimp ignores a map's scale and offset, so each map is named "|su|sv|ou|ov|file".
std::string screen_mtl(std::string bytes, std::set<std::string>& names);

}  // namespace epipole
