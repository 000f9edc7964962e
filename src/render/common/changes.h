#pragma once

#include "base/derived_cache.h"
#include "render/common/renderer.h"

namespace epipole {

/// Finds what must be drawn again to turn the views of one frame into those of the next.
class ChangeTracker {
 public:
  /// Returns the dirty boxes for a PixelMask, or nothing if it is better or necessary to draw
  /// everything. It forgets the remembered frame, whose views are about to be drawn over.
  std::optional<std::vector<ParallaxBox>> compare(const Frame& frame, const Rig& rig,
                                                  const Style& style);
  /// Remembers a frame's draws for the next comparison. Call it once the views are complete.
  void remember(std::vector<Draw> draws, const Rig& rig, const Style& style);
  void forget() { last_.reset(); }

 private:
  /// Records what the last frame was drawn from.
  struct Drawn {
    std::vector<Draw> draws;
    Rig rig;
    Style style;
  };

  Box box_of(const std::vector<Draw>& draws, const glm::dmat4& target_from_world);

  std::optional<Drawn> last_;
  DerivedCache<Mesh, Box> bounds_;
};

}  // namespace epipole
