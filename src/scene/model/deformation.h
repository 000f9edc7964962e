#pragma once

#include <glm/glm.hpp>
#include <span>

#include "epipole/resources.h"

namespace epipole {

/// Holds a mesh that morph targets and joints bend, as in glTF.
struct Deformable {
  /// Holds a morph target. Each array has an offset for each vertex, or is empty.
  struct Target {
    std::vector<glm::vec3> positions{};
    std::vector<glm::vec3> normals{};
    std::vector<glm::vec3> tangents{};
  };
  /// Names four joints for each vertex, and gives their weights.
  struct Influences {
    std::vector<glm::vec4> joints{};
    std::vector<glm::vec4> weights{};
  };

  Mesh mesh{};
  std::vector<Target> targets{};
  std::vector<Influences> influences{};
};

/// Applies morph targets and a skin. `joints` transform from the bind pose, and are empty without a
/// skin. Throws Error for a joint that is not among them.
Mesh deformed(Mesh mesh, const Deformable& by, std::span<const double> morph_weights,
              std::span<const glm::dmat4> joints);

}  // namespace epipole
