#pragma once

#include "display/display_model.h"
#include "render/effects/effects.h"
#include "render/renderer.h"

namespace epipole {

/// Keeps a display's pictures, and brings them up to date with one finished frame after another.
class Painter {
 public:
  Painter() = default;
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  virtual ~Painter() = default;

  /// With `reuse`, it may draw only where this frame differs from the last. `range` is for Packer.
  virtual Effort paint(const Frame& frame, const Rig& rig, const Style& style,
                       const Effects& effects, const DepthRange& range, bool reuse) = 0;

  // These are of the last frame, and there must be one.

  virtual const std::vector<Image>& pictures() = 0;
  /// The OpenGL texture with the picture's bytes, top row first, or 0 if there is none.
  [[nodiscard]] virtual unsigned texture() const { return 0; }
  /// What a GPU's timer says, once that is known.
  virtual double device_milliseconds() { return 0; }
};

/// Develops and packs a renderer's rows on the CPU. `display` must outlive it.
std::unique_ptr<Painter> make_row_painter(const DisplayModel& display,
                                          std::shared_ptr<Renderer> renderer);

/// Cuts a frame into the slices of a display with a volume, on the CPU. `display` must outlive it.
std::unique_ptr<Painter> make_volume_painter(const DisplayModel& display);

}  // namespace epipole
