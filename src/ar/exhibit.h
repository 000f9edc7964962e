#pragma once

#include "ar/ground_shadow.h"
#include "ar/surroundings.h"
#include "render/renderer.h"

namespace epipole::ar {

/// A model that stands in its light, with all that no camera changes.
struct Exhibit {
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
Exhibit bake_exhibit(Frame frame, const Surroundings& surroundings, const Baking& baking,
                     Renderer& renderer);

}  // namespace epipole::ar
