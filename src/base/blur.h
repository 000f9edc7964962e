#pragma once

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <vector>

#include "epipole/image.h"

namespace epipole {

/// Returns the radius of the three box filters that come closest to a Gaussian.
inline int box_radius(double sigma) {
  // Three boxes of radius r have a variance of r * (r + 1).
  return static_cast<int>(std::lround(std::sqrt(sigma * sigma + 0.25) - 0.5));
}

/// Blurs a raster of floating-point pixels by three box filters, which come close to a Gaussian.
/// `sigma` is in pixels, and does not affect the time. The outermost pixels repeat outwards.
template <class Pixel>
void blur(Raster<Pixel>& raster, double sigma) {
  const int radius = box_radius(sigma);
  if (radius == 0) return;
  const float weight = 1.0F / static_cast<float>(2 * radius + 1);
  // Whole rows are summed at a time, which vectorises. Transposing serves the other direction.
  for (int direction = 0; direction < 2; ++direction) {
    const int width = raster.width();
    const int last = raster.height() - 1;
    Raster<Pixel> result(raster.size());
    for (int box = 0; box < 3; ++box) {
      std::vector<Pixel> sums(width, Pixel(0));
      for (int y = -2 * radius; y <= last; ++y) {
        const Pixel* const entering = raster.row(std::clamp(y + radius, 0, last));
        for (int x = 0; x < width; ++x) sums[x] += entering[x];
        if (y < 0) continue;
        const Pixel* const leaving = raster.row(std::max(y - radius, 0));
        Pixel* const out = result.row(y);
        for (int x = 0; x < width; ++x) {
          out[x] = sums[x] * weight;
          sums[x] -= leaving[x];
        }
      }
      std::swap(raster, result);
    }
    result = Raster<Pixel>({last + 1, width});
    for (int y = 0; y <= last; ++y) {
      for (int x = 0; x < width; ++x) result.at(y, x) = raster.at(x, y);
    }
    raster = std::move(result);
  }
}

/// Interpolates between pixels, which lie at whole coordinates. The outermost repeat outwards.
template <class Pixel>
Pixel bilinear(const Raster<Pixel>& raster, glm::vec2 place) {
  const glm::ivec2 last = raster.size() - 1;
  place = glm::clamp(place, glm::vec2(0), glm::vec2(last));
  const glm::ivec2 low(place);
  const glm::ivec2 high = glm::min(low + 1, last);
  const glm::vec2 part = place - glm::vec2(low);
  return glm::mix(glm::mix(raster.at(low.x, low.y), raster.at(high.x, low.y), part.x),
                  glm::mix(raster.at(low.x, high.y), raster.at(high.x, high.y), part.x), part.y);
}

}  // namespace epipole
