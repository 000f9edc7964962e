#pragma once

// The depth methods that work on a finished view and its depth. None reads across views.

#include "display/rig.h"
#include "epipole/image.h"

namespace epipole {

/// Strengths from 0 to 1.
struct Effects {
  /// All together read no farther from a pixel than this part of the diagonal, and 8 pixels.
  static constexpr double reach = 0.02;

  float boundaries = 0;
  float halos = 0;
  float depth_of_field = 0;

  [[nodiscard]] bool any() const { return boundaries + halos + depth_of_field > 0; }
  bool operator==(const Effects&) const = default;
};

/// One view, and what its depth means.
struct ViewPlanes {
  Image& colour;
  const Raster<float>& depth;
  const Window& window;
  DepthRange range;

  /// Pixels along x and along y that make `part` of the diagonal as shown.
  [[nodiscard]] glm::vec2 pixels_for(double part) const {
    const double length = part * std::hypot(window.aspect, 1);
    return {length / window.aspect * colour.width(), length * colour.height()};
  }
};

/// Luft, Colditz and Deussen's unsharp masking of depth: darkens the farther side of each edge.
void enhance_boundaries(const ViewPlanes& view, float strength);

/// A narrow light rim on the farther side of each step in depth.
void add_halos(const ViewPlanes& view, float strength);

/// Blurs in proportion to parallax, so the focal plane stays sharp.
void blur_by_depth(const ViewPlanes& view, float strength);

}  // namespace epipole
