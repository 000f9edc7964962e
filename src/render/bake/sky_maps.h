#pragma once

#include "base/geometry.h"
#include "render/bake/sky_probes.h"
#include "render/common/renderer.h"

namespace epipole {

/// Holds depth pictures of some occluders from 216 directions, and tells how much sky a point sees.
class SkyMaps {
 public:
  /// Says how the maps are drawn.
  struct Options {
    /// Unless this is set, the sky shows through the backs of one-sided faces.
    bool blocks_from_behind = true;
    /// A map has this many texels along each side, of two bytes each.
    int side = 320;
  };

  /// The occluders must lie within `bounds`.
  SkyMaps(const Frame& occluders, const Box& bounds, Renderer& renderer, const Options& options);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  /// Returns the size of a texel in metres. Nothing finer shows in the results.
  [[nodiscard]] double texel() const { return 2 * unit_ / side_; }

  /// Appends the sky visibility, as in SkyVisibility, of those vertices of a placed mesh that have
  /// none in `values` yet.
  void look_from(const Mesh& mesh, const glm::dmat4& world_from_mesh,
                 std::vector<glm::vec2>& values) const;

 private:
  Box bounds_;
  /// This is half of a map's width, in metres.
  double unit_;
  int side_;
  std::array<cpu::SkyFace, 6> faces_;
};

}  // namespace epipole
