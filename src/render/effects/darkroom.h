#pragma once

#include "display/views.h"
#include "render/effects/effects.h"
#include "render/renderer.h"

namespace epipole {

/// Draws whole views, applies image effects to each, and only then hands their rows on.
/// It keeps the views' memory from frame to frame.
class Darkroom {
 public:
  /// With no effects, rows go straight to the sink. Blots need the effects of the call before.
  Effort draw(Renderer& renderer, const Frame& frame, const Rig& rig, const Style& style,
              const Effects& effects, const Stencil& stencil, ViewSink& sink);

 private:
  void deliver(const Rig& rig, const Stencil& stencil, ViewSink& sink) const;

  /// As drawn, so that the next frame can be drawn over them.
  std::unique_ptr<Views> views_;
  std::vector<Image> developed_;
};

}  // namespace epipole
