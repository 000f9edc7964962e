#pragma once

#include <string>
#include <vector>

#include "epipole/scene.h"

namespace epipole {

/// Resources that are cached in a Scene, and the instructions that draw them.
struct Model {
  struct Part {
    Handle<Mesh> mesh{};
    Handle<Material> material{};
    glm::dmat4 model_from_mesh{1};
  };

  std::vector<Part> parts{};
  /// The file's own lights, in the model's coordinates. Cache and activate them to use them.
  std::vector<Light> lights{};

  /// Binds and draws every part, inside a frame of the scene that the model was loaded into.
  void draw(Scene& scene, const glm::dmat4& world_from_model = glm::dmat4(1)) const;
};

/// Loads a glTF, GLB, OBJ, PLY, STL or FBX file, or a built-in scene (`demo:shapes`,
/// `demo:terrain`), outside a frame. Throws Error, and then leaves the scene as it was.
Model load_model(Scene& scene, const std::string& input, const Warn& warn = {});

}  // namespace epipole
