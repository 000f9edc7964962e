#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "render/effects/effects.h"
#include "render/effects/weighing.h"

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

// How much farther each pixel is than its surroundings.
// That is -ΔD of Eq. 3.21, with D from 0 at the nearest surface to 1 at the farthest.
Raster<float> find_recesses(const ViewPlanes& view, double part_of_diagonal) {
  const int width = view.colour.width();
  const int height = view.colour.height();
  const auto near = static_cast<float>(view.range.near);
  const auto scale = static_cast<float>(view.range.per_depth());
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
  Raster<float> recesses(view.colour.size());
  const int margin = static_cast<int>(across.size() / 2);
  parallel_rows(height, [&](int y) {
    std::vector<float> padded(width + 2 * margin);
    float* const column_sums = padded.data() + margin;
    std::vector<const float*> rows(down.size());
    for (int k = 0; k < std::ssize(down); ++k)
      rows[k] = farness.row(std::clamp(y + k - static_cast<int>(down.size() / 2), 0, height - 1));
    weigh_rows(rows, down, std::span(column_sums, width));
    std::fill_n(padded.data(), margin, column_sums[0]);
    std::fill_n(column_sums + width, margin, column_sums[width - 1]);
    rows.resize(across.size());
    std::iota(rows.begin(), rows.end(), padded.data());
    float* const out = recesses.row(y);
    weigh_rows(rows, across, std::span(out, width));
    std::transform(farness.row(y), farness.row(y) + width, out, out, std::minus{});
  });
  return recesses;
}

glm::vec4 numbers_of(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b, pixel.a}; }

// Sets each recessed pixel to change(its channels from 0 to 255, its recess).
template <class Change>
void change_recesses(const ViewPlanes& view, double part_of_diagonal, Change change) {
  constexpr float least = 1e-3F;
  const Raster<float> recesses = find_recesses(view, part_of_diagonal);
  const Image before = view.colour;
  const std::ptrdiff_t width = before.width();
  parallel_rows(before.height(), [&](int y) {
    for (int x = 0; x < width; ++x) {
      const float* const recess = &recesses.at(x, y);
      if (std::abs(*recess) <= least) continue;
      const Rgba8* const pixel = &before.at(x, y);
      glm::vec4 colour = numbers_of(*pixel);
      if (*recess > 0) {
        colour = change(colour, *recess);
      } else if (x > 0 && y > 0 && x + 1 < width && y + 1 < before.height()) {
        // A smoothed edge has the nearer depth but some of the farther colour, which must change
        // too.
        const std::ptrdiff_t step =
            std::ranges::max({std::ptrdiff_t{1}, std::ptrdiff_t{-1}, width, -width}, {},
                             [&](std::ptrdiff_t k) { return recess[k]; });
        if (recess[step] <= least) continue;
        const glm::vec4 far = numbers_of(pixel[step]);
        const glm::vec4 near = numbers_of(pixel[-step]);
        const float share =
            glm::dot(colour - near, far - near) / (glm::dot(far - near, far - near) + 1);
        colour += (change(far, recess[step]) - far) * std::clamp(share, 0.0F, 1.0F);
      }
      const glm::u8vec4 bytes(glm::clamp(colour, 0.0F, 255.0F) + 0.5F);
      view.colour.at(x, y) = {bytes.r, bytes.g, bytes.b, bytes.a};
    }
  });
}

}  // namespace

void enhance_boundaries(const ViewPlanes& view, float strength) {
  change_recesses(view, Effects::boundary_width, [&](glm::vec4 colour, float recess) {
    // Eq. 3.23 subtracts, which would turn dark colours black; scaling keeps their hue.
    return glm::vec4(glm::vec3(colour) * (1 - strength * std::min(4 * recess, 0.6F)), colour.a);
  });
}

void add_halos(const ViewPlanes& view, float strength) {
  change_recesses(view, Effects::halo_width, [&](glm::vec4 colour, float recess) {
    const float light = strength * 0.8F * glm::smoothstep(0.008F, 0.2F, recess);
    const float under = colour.a / 255 * (1 - light);
    if (light == 0) return colour;
    return glm::vec4((glm::vec3(colour) * under + 255 * light) / (under + light),
                     255 * (under + light));
  });
}

}  // namespace epipole
