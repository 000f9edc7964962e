#pragma once

#include "display/packer.h"
#include "render/changes.h"
#include "render/effects/darkroom.h"

namespace epipole {

/// Keeps a display's pictures, and brings them up to date with one finished frame after another.
class Painter {
 public:
  /// The display and the renderer must outlive it.
  Painter(const DisplayModel& display, Renderer& renderer);

  /// With `reuse`, it draws only where this frame differs from the last. `range` is for Packer.
  Effort paint(const Frame& frame, const Rig& rig, const Style& style, const Effects& effects,
               const DepthRange& range, bool reuse);

  /// Null until a frame is painted.
  [[nodiscard]] const std::vector<Image>* pictures() const { return pictures_; }

 private:
  Renderer& renderer_;
  Packer packer_;
  Darkroom darkroom_;
  ChangeTracker tracker_;
  Stencil stencil_;
  Effects effects_;
  DepthRange range_;
  const std::vector<Image>* pictures_ = nullptr;
};

}  // namespace epipole
