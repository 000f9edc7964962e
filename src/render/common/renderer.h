#pragma once

#include <algorithm>
#include <memory>

#include "display/pixel_mask.h"
#include "display/views.h"
#include "epipole/scene.h"
#include "render/common/style.h"

namespace epipole {

/// Counts the work that a renderer had to do.
struct DrawStats {
  std::size_t triangles = 0;
  std::size_t pixels = 0;

  void operator+=(const DrawStats& more) {
    triangles += more.triangles;
    pixels += more.pixels;
  }
};

/// Returns what is added to z to compare depths under parallel rays, for a scene within `bounds` in
/// focal-plane coordinates. As a power of two it seldom changes, so what stands still keeps its
/// rounding.
inline float nearness_offset_for(const Box& bounds) {
  const double depth = bounds.empty() ? 0 : std::clamp(-bounds.low.z, 0.0, 1e12);
  return std::ldexp(2.0F, std::ilogb(depth * 1.001 + 1));
}

/// Draws views, and knows no kind of display. It keeps what it derives from a resource, such as
/// mip maps, for as long as that resource lives. One thread at a time may call it.
class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  /// Draws a rig's views into the sink. A wanted pixel comes out the same whatever the pixel mask.
  virtual DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink,
                         const PixelMask& pixel_mask) = 0;
  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewSink& sink) {
    return draw(frame, rig, style, sink, {});
  }
};

}  // namespace epipole
