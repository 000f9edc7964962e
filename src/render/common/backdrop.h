#pragma once

#include <memory>
#include <vector>

#include "render/common/baked.h"

namespace epipole {

/// Says where the views of one line find the backdrop's picture. The point (x, y) of the focal
/// plane shows the texel at origin + scale * (x, y), moved across by `per_slope` times the view's
/// slope. Texels lie at whole coordinates.
struct PicturePlacement {
  glm::dvec2 origin{0};
  glm::dvec2 scale{1};
  double per_slope = 0;
  bool operator==(const PicturePlacement&) const = default;
};

/// Describes what lies behind all draws, besides a plain colour. It has no depth and hides nothing,
/// so a renderer paints it first.
struct Backdrop {
  /// The picture is linear and opaque, and takes the place of the background. It may be null.
  std::shared_ptr<const Raster<glm::vec4>> picture{};
  /// With a picture, there is one entry for each line of the rig.
  std::vector<PicturePlacement> placements{};

  /// The ground lies over the background or the picture. It may be null.
  std::shared_ptr<const GroundShadow> ground{};
  /// This light is added to the ground, so that a shadow shows on a dark background.
  glm::vec3 glow{0};
  /// This is false for views that continue each other, as the walls of a CAVE do.
  bool fades_at_frame = true;

  [[nodiscard]] bool empty() const { return !picture && !ground; }
  bool operator==(const Backdrop&) const = default;
};

/// Takes one view's pixels to the backdrop's texels. Both lie at whole coordinates.
struct BackdropView {
  /// The picture's texel is picture_origin + picture_step * pixel.
  glm::vec2 picture_origin{0};
  glm::vec2 picture_step{0};
  /// This homography gives a positive third coordinate only where a ray meets the ground's top.
  glm::mat3 ground_from_pixel{0};
};

/// `line` is the rig's line with the number `index`, and `slope` is that of one of its views.
BackdropView view_of_backdrop(const Backdrop& backdrop, const ViewLine& line, int index,
                              float slope, glm::ivec2 view_size);

}  // namespace epipole
