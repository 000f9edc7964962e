#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "epipole/error.h"

namespace epipole {

/// All that we take from an OBJ file, with every index in range.
struct ObjContents {
  /// Of a position, texture coordinates and a normal, each from 1. The last two are 0 for none.
  using Corner = std::array<std::uint32_t, 3>;

  enum class Kind : std::uint8_t { face, line, points, object, group, material, library };

  struct Statement {
    Kind kind;
    /// How many corners it takes. Those with none take a name.
    std::uint32_t corners;
  };

  /// Some lines of the file.
  struct Stretch {
    std::vector<Statement> statements;
    std::vector<Corner> corners;
    std::vector<std::string> names;
  };

  std::vector<glm::dvec3> positions;
  /// With v downwards.
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec3> normals;
  /// Of those positions that have one, in order, by index from 0.
  std::vector<std::pair<std::uint32_t, glm::vec3>> colours;
  std::vector<Stretch> stretches;
  bool has_free_forms = false;
};

/// Warns of unknown keywords, and of an end that looks cut short. Throws Error, for the first fault
/// in the file.
ObjContents read_obj(std::string bytes, const Warn& warn);

}  // namespace epipole
