#pragma once

// These depth methods work on a finished view and its depth. None of them reads across views.

#include <memory>

#include "base/rect.h"
#include "epipole/image.h"
#include "epipole/rig.h"

namespace epipole {

class Overlay;

/// Returns how many pixels along x and along y make `part` of a view's diagonal, as it is shown.
inline glm::vec2 pixels_in_diagonal(double part, const FocalPlane& focal_plane,
                                    glm::ivec2 view_size) {
  const double length = part * std::hypot(focal_plane.aspect, 1);
  return {length / focal_plane.aspect * view_size.x, length * view_size.y};
}

/// Holds the strengths of the image effects, each from 0 to 1.
struct Effects {
  /// These sizes are fractions of a view's diagonal.
  static constexpr double boundary_width = 0.02;
  static constexpr double halo_width = 0.008;
  static constexpr double blur_radius = 0.006;

  float boundaries = 0;
  float halos = 0;
  float depth_of_field = 0;
  /// This is blended over the views after the effects, unless it is null.
  std::shared_ptr<const Overlay> overlay{};

  [[nodiscard]] bool any() const { return boundaries + halos + depth_of_field > 0; }
  /// Returns whether any of them may change a pixel of the background.
  [[nodiscard]] bool spread() const { return halos + depth_of_field > 0; }
  /// Returns the crops, widened to all pixels that the effects read for them.
  [[nodiscard]] std::vector<Rect> widened(std::vector<Rect> crops, const Rig& rig) const {
    if (!any()) return crops;
    constexpr double reach = (boundary_width + halo_width) / 2 + blur_radius;
    const glm::ivec2 margin =
        pixels_in_diagonal(reach, rig.lines[0].focal_plane, rig.view_size) + 8.0F;
    for (Rect& crop : crops) crop = crop.grown(margin).within({{0, 0}, rig.view_size});
    return crops;
  }
  bool operator==(const Effects&) const = default;
};

/// Refers to one view's colour and depth, and to what is needed to interpret the depth.
struct ViewPlanes {
  Image& colour;
  const Raster<float>& depth;
  const FocalPlane& focal_plane;
  DepthRange range;
  /// Outside these pixels there is only background.
  Rect drawn{{0, 0}, colour.size()};

  [[nodiscard]] glm::vec2 pixels_for(double part) const {
    return pixels_in_diagonal(part, focal_plane, colour.size());
  }
};

/// Darkens the farther side of each edge, by Luft, Colditz and Deussen's unsharp masking of depth.
/// The background is never darkened.
void enhance_boundaries(const ViewPlanes& view, float strength);

/// Adds a narrow light rim on the farther side of each step in depth.
void add_halos(const ViewPlanes& view, float strength);

/// Blurs in proportion to parallax, so the focal plane stays sharp.
void blur_by_depth(const ViewPlanes& view, float strength);

}  // namespace epipole
