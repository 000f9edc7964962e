#pragma once

#include "ar/composite/ground_shadow.h"
#include "ar/composite/scene_lighting.h"
#include "render/common/renderer.h"

namespace epipole::ar {

/// Holds a model's shadow on the real things, which does not depend on the camera.
struct ModelShadow {
  GroundShadow ground;
  /// These are the stand-in's draws, unlit. Their colours are the parts of their light that they
  /// lose.
  Frame on_stand_in;
  bool was_cached = false;
};

/// Says how a shadow is to be baked.
struct Baking {
  Shadows shadows = Shadows::baked;
  /// Bakes quickly and coarsely, for a scene that moves.
  bool is_hasty = false;
  /// A folder in which the ground's shadow is kept between runs. It may be empty.
  std::string cache{};
};

/// Bakes the shadow of a model that has draws, on the plane y = 0 and on a stand-in that may be
/// empty.
ModelShadow bake_shadow(const Frame& model, const Frame& stand_in, const SceneLighting& lighting,
                        const Baking& baking, Renderer& renderer);

/// Returns the model with its colours divided by the light that reaches each vertex.
Frame without_lighting(Frame model, const SceneLighting& lighting, Renderer& renderer);

}  // namespace epipole::ar
