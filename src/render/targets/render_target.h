#pragma once

#include "display/display_model.h"
#include "epipole/frame_loop.h"
#include "render/common/renderer.h"
#include "render/effects/effects.h"

namespace epipole {

/// Keeps a display's pictures, and brings them up to date with one prepared frame after another.
class RenderTarget : public PackedFrame {
 public:
  /// Draws a frame. With `reuse`, it may draw only where this frame differs from the last. `range`
  /// is passed to Packer::set_depth_range().
  virtual DrawStats draw(const Frame& frame, const Rig& rig, const Style& style,
                         const Effects& effects, const DepthRange& range, bool reuse) = 0;

  /// Returns the time that a GPU's timer gives for the last frame, and waits until that is known.
  virtual double device_milliseconds() { return 0; }
};

/// Post-processes and packs a renderer's rows on the CPU. `display` must outlive it.
std::unique_ptr<RenderTarget> make_row_target(const DisplayModel& display,
                                              std::shared_ptr<Renderer> renderer);

/// Cuts a frame into the slices of a display with a volume, on the CPU. `display` must outlive it.
std::unique_ptr<RenderTarget> make_volume_target(const DisplayModel& display);

}  // namespace epipole
