#pragma once

// These are the usual ways to draw many views, against which Epipole is timed.

#include <memory>
#include <string>

#include "epipole/rig.h"
#include "epipole/scene.h"
#include "render/common/style.h"

namespace epipole::bench {

/// Uploads a frame once, and then draws it from any rig. Views are tiles in reading order.
class Baseline {
 public:
  Baseline() = default;
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;
  virtual ~Baseline() = default;

  /// Returns when the last pixel is drawn. The style may differ from the first only as it does on a
  /// turntable.
  virtual void draw(const Rig& rig, const Style& style) = 0;
  virtual Image picture() = 0;
};

/// Makes a baseline with one pass for each view, indexed buffers, face culling and Epipole's own
/// shading formulas. It draws metallic-roughness materials under the style's environment and first
/// light. It also heeds the style's anti-aliasing, ground, occlusion, Gooch shading and deepened
/// bumps, and draws a deferred shadow map for each frame.
std::unique_ptr<Baseline> make_opengl_loop(const Frame& frame, const Style& style,
                                           glm::ivec2 canvas);

/// Makes a baseline that traces packets of primary rays, one for each sample, into a tree that is
/// built once, and shades them only by their slope. That is much less work than Epipole does, so
/// the comparison flatters Embree.
std::unique_ptr<Baseline> make_embree_loop(const Frame& frame, glm::ivec2 canvas);

}  // namespace epipole::bench
