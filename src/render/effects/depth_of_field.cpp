#include <algorithm>

#include "base/colour.h"
#include "base/parallel.h"
#include "render/effects/effects.h"

namespace epipole {
namespace {

// Each pixel spreads over its own radius, but a farther one never over a sharper, nearer one.
// `blurs` run from -1 at the nearest to 1 at the farthest, and scale `most` pixels.
Raster<glm::vec4> spread(const Raster<glm::vec4>& source, const Raster<float>& blurs,
                         glm::ivec2 step, float most) {
  Raster<glm::vec4> result(source.size());
  const int reach = static_cast<int>(std::ceil(most));
  const std::ptrdiff_t stride = step.x + std::ptrdiff_t{step.y} * source.width();
  const int length = step.x != 0 ? source.width() : source.height();
  parallel_rows(source.height(), [&](int y) {
    for (int x = 0; x < source.width(); ++x) {
      const float* const blur = &blurs.at(x, y);
      const glm::vec4* const colour = &source.at(x, y);
      const int along = x * step.x + y * step.y;
      glm::vec4 sum{0};
      float weights = 0;
      for (int k = std::max(-reach, -along); k <= std::min(reach, length - 1 - along); ++k) {
        const float other = blur[k * stride];
        const float radius = most * std::min(std::abs(other), other > *blur ? std::abs(*blur) : 1);
        const float weight = std::max(radius + 1 - static_cast<float>(std::abs(k)), 0.0F) /
                             ((radius + 1) * (radius + 1));
        sum += colour[k * stride] * weight;
        weights += weight;
      }
      result.at(x, y) = sum / weights;
    }
  });
  return result;
}

}  // namespace

void blur_by_depth(const ViewPlanes& view, float strength) {
  const SrgbTables& srgb = SrgbTables::get();
  const Window& window = view.window;
  const double widest =
      std::max({-window.parallax(view.range.near), window.parallax(view.range.far), 1e-3});
  Raster<glm::vec4> linear(view.colour.size());
  Raster<float> blurs(view.colour.size());
  parallel_rows(linear.height(), [&](int y) {
    for (int x = 0; x < linear.width(); ++x) {
      const Rgba8 pixel = view.colour.at(x, y);
      linear.at(x, y) = glm::vec4(srgb.decode(pixel), 1) * (static_cast<float>(pixel.a) / 255);
      const float z = view.depth.at(x, y);
      blurs.at(x, y) = std::isinf(z)
                           ? 1
                           : static_cast<float>(std::clamp(window.parallax(z) / widest, -1.0, 1.0));
    }
  });
  const glm::vec2 most = view.pixels_for(Effects::blur_radius) * strength;
  linear = spread(spread(linear, blurs, {1, 0}, most.x), blurs, {0, 1}, most.y);
  parallel_rows(linear.height(), [&](int y) {
    for (int x = 0; x < linear.width(); ++x) {
      const glm::vec4 mean = linear.at(x, y);
      view.colour.at(x, y) = srgb.encode(glm::vec3(mean) / std::max(mean.a, 1e-6F),
                                         static_cast<std::uint8_t>(std::lrint(mean.a * 255)));
    }
  });
}

}  // namespace epipole
