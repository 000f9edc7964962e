#pragma once

#include "display/views.h"
#include "render/common/renderer.h"
#include "render/effects/effects.h"

namespace epipole {

/// Draws whole views, applies image effects to each, and only then hands their rows on.
/// It keeps the views' memory from frame to frame.
class PostProcessor {
 public:
  /// Draws the frame. With no effects, rows go straight to the sink. Dirty boxes need an earlier
  /// call with the same effects and with `keeps_views`.
  DrawStats draw(Renderer& renderer, const Frame& frame, const Rig& rig, const Style& style,
                 const Effects& effects, const PixelMask& pixel_mask, bool keeps_views,
                 ViewSink& receiver);

 private:
  void deliver(const std::vector<Image>& colours, const Rig& rig, const PixelMask& pixel_mask,
               ViewSink& sink) const;

  /// If the views are kept for the next frame to be drawn over, the effects are applied to copies.
  std::unique_ptr<ViewImages> views_;
  std::vector<Image> copies_;
};

}  // namespace epipole
