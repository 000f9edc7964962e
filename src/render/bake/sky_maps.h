#pragma once

#include "base/geometry.h"
#include "render/bake/sky_probes.h"
#include "render/common/depth_view.h"
#include "render/common/renderer.h"

namespace epipole {

/// Holds depth pictures of some occluders from many directions, and tells how much sky a point
/// sees. Unless a cone is given, there are 216 directions all round.
class SkyMaps {
 public:
  /// Describes a square of directions about one, such as those of a lamp.
  struct Cone {
    glm::dvec3 axis{0, 1, 0};
    /// This is the tangent of the angle from the axis to the square's sides.
    double reach = 0;
    /// There are this many directions along each side.
    int count = 1;
  };

  /// Says how the maps are drawn.
  struct Options {
    /// Unless this is set, the sky shows through the backs of one-sided faces.
    bool blocks_from_behind = true;
    /// A map has this many texels along each side, of two bytes each.
    int side = 320;
    std::optional<Cone> cone{};
  };

  /// The occluders must lie within `bounds`. The maps are not drawn yet.
  SkyMaps(Frame occluders, const Box& bounds, const Options& options);

  /// Draws the maps on the CPU, unless that has been done, and lets go of the occluders.
  void draw(Renderer& renderer);
  /// Returns the maps' views, face after face, or null once they are drawn.
  [[nodiscard]] const DepthView* pending() const { return pending_ ? &*pending_ : nullptr; }

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const std::vector<cpu::SkyFace>& faces() const { return faces_; }
  [[nodiscard]] int side() const { return side_; }
  /// Returns half of a map's width, in metres.
  [[nodiscard]] double unit() const { return unit_; }
  /// Returns the size of a texel in metres. Nothing finer shows in the results.
  [[nodiscard]] double texel() const { return 2 * unit_ / side_; }

  /// Returns the direction from which each map is seen.
  [[nodiscard]] std::vector<glm::dvec3> directions() const;
  /// Multiplies the light of each place that a drawn map hides by `tint`. The places are in
  /// halves of a map's width from the middle of the bounds.
  void dim(std::size_t map, std::span<const glm::vec3> places, glm::vec3 tint,
           std::span<glm::vec3> light) const;

  /// Appends the sky visibility, as in SkyVisibility, of those vertices of a placed mesh that have
  /// none in `values` yet. The maps must be drawn, and have no cone.
  void look_from(const Mesh& mesh, const glm::dmat4& world_from_mesh,
                 std::vector<glm::vec2>& values) const;

 private:
  Box bounds_;
  double unit_;
  int side_;
  std::vector<float> slopes_;
  std::vector<cpu::SkyFace> faces_;
  std::optional<DepthView> pending_;
};

}  // namespace epipole
