#pragma once

#include "ar/composite/ground_shadow.h"
#include "ar/composite/scene_lighting.h"
#include "render/common/renderer.h"

namespace epipole::ar {

/// Holds a lit model with its shadow: everything that does not depend on the camera.
struct BakedModel {
  Frame frame;
  Box bounds;
  Style style;
  GroundShadow shadow;
  bool was_cached = false;
};

/// Says how a model is to be baked.
struct Baking {
  Shadows shadows = Shadows::baked;
  bool removes_lighting = false;
  /// Bakes quickly, for a scene that moves. That means few lights on a coarse ground, a live
  /// shadow, and no self-occlusion.
  bool is_hasty = false;
  /// A folder in which baked lighting is kept between runs. It may be empty.
  std::string cache{};
};

/// Bakes a model's shadows and occlusion. `frame` must stand on y = 0, and have draws.
BakedModel bake_model(Frame frame, const SceneLighting& scene_lighting, const Baking& baking,
                      Renderer& renderer);

}  // namespace epipole::ar
