#pragma once

#include "ar/composite/ground_shadow.h"
#include "ar/composite/scene_lighting.h"
#include "render/common/renderer.h"

namespace epipole::ar {

/// A model that stands in its light, with all that no camera changes.
struct BakedModel {
  Frame frame;
  Box bounds;
  Style style;
  GroundShadow shadow;
  bool was_cached = false;
};

struct Baking {
  Shadows shadows = Shadows::baked;
  bool removes_lighting = false;
  /// For a scene that moves: few lights on a coarse ground, a live shadow, and no self-occlusion.
  bool is_hasty = false;
  /// As in CompositeJob.
  std::string cache{};
};

/// `frame` stands on y = 0, and has draws.
BakedModel bake_model(Frame frame, const SceneLighting& scene_lighting, const Baking& baking,
                      Renderer& renderer);

}  // namespace epipole::ar
