#include <algorithm>

#include "base/parallel.h"
#include "render/effects/effects.h"

namespace epipole {
namespace {

// A kernel `size` pixels wide reaches two standard deviations either way.
std::vector<float> gaussian(float size) {
  const int radius = std::max(1, static_cast<int>(std::lround(size / 2)));
  const float sigma = std::max(size / 4, 0.5F);
  std::vector<float> weights;
  float sum = 0;
  for (int k = -radius; k <= radius; ++k) {
    sum += weights.emplace_back(std::exp(-static_cast<float>(k * k) / (2 * sigma * sigma)));
  }
  for (float& weight : weights) weight /= sum;
  return weights;
}

void add_scaled(const float* values, float weight, int count, float* sums) {
  for (int x = 0; x < count; ++x) sums[x] += weight * values[x];
}

// Calls change(pixel, how much farther it is than its surroundings) wherever that is above 0.
// That is -ΔD of Eq. 3.21, with D from 0 at the nearest surface to 1 at the farthest.
template <class Change>
void for_each_recess(const ViewPlanes& view, double part_of_diagonal, Change change) {
  const int width = view.colour.width();
  const int height = view.colour.height();
  const auto near = static_cast<float>(view.range.near);
  const auto scale = static_cast<float>(1 / std::max(view.range.near - view.range.far, 1e-3));
  // The background lies a little behind everything, so that the farthest things have edges too.
  constexpr float background = 1.1F;
  Raster<float> farness(view.colour.size());
  parallel_rows(height, [&](int y) {
    const float* const depth = view.depth.row(y);
    float* const out = farness.row(y);
    for (int x = 0; x < width; ++x) out[x] = std::min((near - depth[x]) * scale, background);
  });

  const glm::vec2 size = view.pixels_for(part_of_diagonal);
  const std::vector<float> across = gaussian(size.x);
  const std::vector<float> down = gaussian(size.y);
  const int margin = static_cast<int>(across.size() / 2);
  parallel_rows(height, [&](int y) {
    std::vector<float> rows(std::size_t{2} * (width + margin));
    float* const column_sums = rows.data() + margin;
    float* const blurred = column_sums + width + margin;
    for (int k = 0; k < std::ssize(down); ++k) {
      const int row = std::clamp(y + k - static_cast<int>(down.size() / 2), 0, height - 1);
      add_scaled(farness.row(row), down[k], width, column_sums);
    }
    std::fill_n(rows.data(), margin, column_sums[0]);
    std::fill_n(column_sums + width, margin, column_sums[width - 1]);
    for (int k = 0; k < std::ssize(across); ++k) add_scaled(&rows[k], across[k], width, blurred);
    const float* const own = farness.row(y);
    for (int x = 0; x < width; ++x) {
      if (const float recess = own[x] - blurred[x]; recess > 1e-3F)
        change(view.colour.at(x, y), recess);
    }
  });
}

std::uint8_t to_byte(float value) {
  return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0F, 255.0F)));
}

}  // namespace

void enhance_boundaries(const ViewPlanes& view, float strength) {
  for_each_recess(view, 0.02, [&](Rgba8& pixel, float recess) {
    // Eq. 3.23 subtracts, which would turn dark colours black; scaling keeps their hue.
    const float kept = 1 - strength * std::min(4 * recess, 0.6F);
    for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b})
      *channel = to_byte(static_cast<float>(*channel) * kept);
  });
}

void add_halos(const ViewPlanes& view, float strength) {
  for_each_recess(view, 0.008, [&](Rgba8& pixel, float recess) {
    const float light = strength * 0.8F * glm::smoothstep(0.008F, 0.06F, recess);
    const float under = static_cast<float>(pixel.a) / 255 * (1 - light);
    if (light == 0) return;
    for (std::uint8_t* channel : {&pixel.r, &pixel.g, &pixel.b}) {
      *channel = to_byte((static_cast<float>(*channel) * under + 255 * light) / (under + light));
    }
    pixel.a = to_byte(255 * (under + light));
  });
}

}  // namespace epipole
