#pragma once

#include <span>

#include "base/geometry.h"
#include "render/common/renderer.h"

namespace epipole {

/// Holds depth pictures of some occluders from all round, and tells how much sky a point sees.
class SkyMaps {
 public:
  /// The occluders must lie within `bounds`. Unless `blocks_from_behind` is set, the sky shows
  /// through the backs of one-sided faces.
  SkyMaps(const Frame& occluders, const Box& bounds, bool blocks_from_behind, Renderer& renderer);

  /// Returns the size of a texel in metres. Nothing finer shows in the results.
  [[nodiscard]] double texel() const;

  /// Appends the sky visibility, as in SkyVisibility, of those vertices of a placed mesh that have
  /// none in `values` yet.
  void look_from(const Mesh& mesh, const glm::dmat4& world_from_mesh,
                 std::vector<glm::vec2>& values) const;

 private:
  glm::dvec3 centre_;
  /// This is half of a map's width, in metres.
  double unit_;
  /// Each face of a cube has one rig of parallel views. Its maps lie one after another.
  std::array<std::vector<std::uint16_t>, 6> faces_;
};

}  // namespace epipole
