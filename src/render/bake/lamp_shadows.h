#pragma once

#include "base/derived_cache.h"
#include "base/geometry.h"
#include "render/common/renderer.h"

namespace epipole {

/// Makes cube maps of depth for the point and spot lights of one frame after another.
class LampShadowMapper {
 public:
  /// Only this many lamps cast shadows.
  static constexpr std::size_t max_lamps = 8;

  /// With `defers`, the maps are left for the GPU renderer to draw.
  explicit LampShadowMapper(bool defers = false) : defers_(defers) {}

  /// Returns what lamps at these positions see of the casters, which lie within `bounds`. If
  /// nothing has changed since the last call, the same maps are returned.
  std::shared_ptr<const LampShadows> map(const std::vector<Draw>& casters, const Box& bounds,
                                         const std::vector<glm::dvec3>& lamps, Renderer& renderer);

 private:
  /// Returns the casters, less any bulb or shade that glows around the lamp.
  Frame casters_for(const glm::dvec3& lamp);

  bool defers_;
  std::vector<Draw> casters_;
  std::shared_ptr<const LampShadows> maps_;
  DerivedCache<Mesh, Box> bounds_;
};

}  // namespace epipole
