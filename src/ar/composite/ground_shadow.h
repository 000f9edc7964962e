#pragma once

#include "base/geometry.h"
#include "epipole/image.h"

namespace epipole::ar {

/// Lays a square of texels over the whole plane y = 0, finest under the model and ever coarser
/// away.
struct GroundGrid {
  glm::vec2 centre{0};
  /// The distance from the centre to the texel that is halfway to the edge.
  float reach = 1;

  static GroundGrid under(const Box& model) {
    return {{model.centre().x, model.centre().z},
            static_cast<float>(0.6 * glm::length(model.size()))};
  }
  /// `texel` counts from a corner, and the square has `side` of them.
  [[nodiscard]] glm::vec3 place_of(glm::vec2 texel, int side) const {
    const glm::vec2 part = texel * (2.0F / static_cast<float>(side)) - 1.0F;
    const glm::vec2 place = centre + reach * part / (1.0F - glm::abs(part));
    return {place.x, 0, place.y};
  }
  /// Returns the texel of a place, which is given by its x and z.
  [[nodiscard]] glm::vec2 texel_of(glm::vec2 place, int side) const {
    const glm::vec2 offset = place - centre;
    return (offset / (glm::abs(offset) + reach) + 1.0F) * (static_cast<float>(side) / 2);
  }
};

/// Holds the fraction of the ground's light that the model takes away, for each channel.
struct GroundShadow {
  GroundGrid grid{};
  /// This is empty if there is no shadow.
  HdrImage darkness{};

  [[nodiscard]] glm::vec3 at(glm::vec2 place) const {
    const glm::vec2 texel = grid.texel_of(place, darkness.width()) - 0.5F;
    const auto last = static_cast<float>(darkness.width() - 1);
    if (!(texel.x >= 0 && texel.y >= 0 && texel.x < last && texel.y < last)) return glm::vec3(0);
    const glm::ivec2 first = texel;
    const glm::vec2 part = texel - glm::vec2(first);
    const glm::vec3* const upper = &darkness.at(first.x, first.y);
    const glm::vec3* const lower = upper + darkness.width();
    return glm::mix(glm::mix(upper[0], upper[1], part.x), glm::mix(lower[0], lower[1], part.x),
                    part.y);
  }
};

}  // namespace epipole::ar
