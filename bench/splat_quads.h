#pragma once

#include "epipole/rig.h"
#include "epipole/scene.h"
#include "render/gpu/gl/context.h"

namespace epipole::bench {

/// Draws splats as viewers usually do: as sorted quads that OpenGL blends, once for each view. In
/// its favour, it sorts once for all views, and has no harmonics.
class SplatQuads {
 public:
  SplatQuads(Draw draw, glm::ivec2 size);

  /// Draws each view, and returns the last.
  Image draw(const ViewLine& line);

 private:
  // The OpenGL objects are freed with the context.
  std::shared_ptr<gpu::Context> context_ = gpu::Context::headless();
  Draw draw_;
  glm::ivec2 size_;
  unsigned program_ = 0;
};

}  // namespace epipole::bench
