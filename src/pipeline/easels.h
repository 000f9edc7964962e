#pragma once

#include <map>

#include "epipole/pipeline.h"
#include "render/gpu/gpu.h"

namespace epipole {

/// A display's painters, each made when it is first needed. A window has several: for coarser
/// pictures, and for the picture without depth cues.
class Easels {
 public:
  struct Easel {
    /// With smaller views, if it is coarse.
    DisplayModel display;
    std::unique_ptr<Painter> painter;
  };

  /// A null `context` paints with `renderer`, on the CPU.
  Easels(Display display, std::shared_ptr<Renderer> renderer, std::shared_ptr<gpu::Context> context,
         bool double_frustum);

  /// From now on they paint only this part. Earlier painters go.
  void restrict_to(const Rect& part);

  /// The sides of its views are halved so many times, as far as the display allows. It lasts as
  /// long as this does.
  Easel& get(int halvings, bool plain);

 private:
  Display display_;
  std::shared_ptr<Renderer> renderer_;
  std::shared_ptr<gpu::Context> context_;
  bool double_frustum_;
  std::optional<Rect> part_;
  std::map<std::pair<int, bool>, Easel> easels_;
};

}  // namespace epipole
