#pragma once

#include "epipole/model.h"

namespace epipole {

/// Holds a model as an importer gives it, before any of it is cached.
struct ModelData {
  /// Places one of the meshes, with one of the materials.
  struct Part {
    std::size_t mesh = 0;
    std::size_t material = 0;
    glm::dmat4 model_from_mesh{1};
    bool is_visible = true;
  };

  std::vector<Mesh> meshes;
  /// The id of a texture handle in these is one more than an index into `textures`.
  std::vector<Material> materials;
  std::vector<Texture> textures;
  std::vector<Part> parts;
  std::vector<Light> lights;
  /// This is null unless the model is animated.
  std::shared_ptr<const AnimationRig> animation_rig;
  Annotations annotations;
  std::vector<ModelCamera> cameras;

  /// Adds a part with a mesh and a material of its own.
  void add(Mesh mesh, const Material& material, const glm::dmat4& model_from_mesh = glm::dmat4(1));
  Handle<Texture> add(Texture texture);
};

/// Checks all of `data`, and only then caches it. Warns of what it drops or cannot draw.
Model cache_model(Scene& scene, ModelData data, const Warn& warn);

}  // namespace epipole
