#pragma once

#include "display/views.h"
#include "render/effects/effects.h"
#include "render/renderer.h"

namespace epipole {

/// Draws whole views, applies image effects to each, and only then hands their rows on.
/// It keeps the views' memory from frame to frame.
class Darkroom {
 public:
  /// With no effects, rows go straight to the sink. Blots need a call before with the same effects,
  /// and with `keeps_views`.
  Effort draw(Renderer& renderer, const Frame& frame, const Rig& rig, const Style& style,
              const Effects& effects, const Stencil& stencil, bool keeps_views, ViewSink& sink);

 private:
  void deliver(const std::vector<Image>& colours, const Rig& rig, const Stencil& stencil,
               ViewSink& sink) const;

  /// If they are kept as drawn, for the next frame to be drawn over, copies are developed.
  std::unique_ptr<Views> views_;
  std::vector<Image> copies_;
};

}  // namespace epipole
