#pragma once

#include <glm/glm.hpp>
#include <span>

#include "epipole/resources.h"

namespace epipole {

/// A mesh that morph targets and joints bend, as in glTF.
struct Deformable {
  /// Offsets for each vertex, or empty.
  struct Target {
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};
    std::vector<glm::vec3> tangents{};
  };
  /// Four joints of each vertex.
  struct Influences {
    std::vector<glm::vec4> joints{};
    std::vector<glm::vec4> weights{};
  };

  Mesh mesh{};
  std::vector<Target> targets{};
  std::vector<Influences> influences{};
};

/// `joints` lead from the bind pose, and are empty without a skin. Throws Error for a joint that
/// is not among them.
Mesh deformed(Mesh mesh, const Deformable& by, std::span<const double> morph_weights,
              std::span<const glm::dmat4> joints);

}  // namespace epipole
