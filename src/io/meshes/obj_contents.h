#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "epipole/error.h"

namespace epipole {

/// Holds all that we take from an OBJ file, with every index in range.
struct ObjContents {
  /// A corner has the indices of a position, texture coordinates and a normal, each from 1. The
  /// last two are 0 if they are absent.
  using Corner = std::array<std::uint32_t, 3>;

  enum class Kind : std::uint8_t { face, line, points, object, group, material, library };

  /// Describes one statement that draws or names something.
  struct Statement {
    Kind kind;
    /// The number of corners that the statement takes. One with no corners takes a name.
    std::uint32_t corners;
  };

  /// Holds the statements of a run of the file's lines.
  struct Stretch {
    std::vector<Statement> statements;
    std::vector<Corner> corners;
    std::vector<std::string> names;
  };

  std::vector<glm::dvec3> positions;
  /// The texture coordinates have v downwards.
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec3> normals;
  /// This lists the positions that have a colour, in order, by their indices from 0.
  std::vector<std::pair<std::uint32_t, glm::vec3>> colours;
  std::vector<Stretch> stretches;
  bool has_free_forms = false;
};

/// Parses an OBJ file. Warns of unknown keywords, and of an end that looks cut short. Throws Error
/// for the first fault in the file.
ObjContents read_obj(std::string bytes, const Warn& warn);

}  // namespace epipole
