#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "render/effects/convolution.h"
#include "render/effects/effects.h"
#include "render/effects/unsharp_mask.h"
#include "render/simd/buffer.h"

namespace epipole {
namespace {

// Returns Gaussian weights about `size` pixels wide, which reach two standard deviations each way.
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

// Finds how much farther each pixel is than its surroundings, for the rows from `first` to `last`
// of an area. Pixels count from its corner. That is -ΔD of Eq. 3.21, with D from 0 at the nearest
// surface to 1 at the farthest.
class UnsharpMask {
 public:
  UnsharpMask(const ViewPlanes& view, const Rect& area, double part_of_diagonal, int first,
              int last)
      : across_(gaussian(view.pixels_for(part_of_diagonal).x)),
        down_(gaussian(view.pixels_for(part_of_diagonal).y)),
        top_(std::max(first - radius_of(down_), 0)),
        farness_({area.size().x, std::min(last + radius_of(down_) + 1, area.size().y) - top_}),
        column_sums_(area.size().x + across_.size()),
        rows_(down_.size()),
        shifted_sums_(across_.size()) {
    const auto near = static_cast<float>(view.range.near);
    const auto scale = static_cast<float>(view.range.per_depth());
    const int width = farness_.width();
    std::vector<float> least(width, background);
    for (int y = 0; y < farness_.height(); ++y) {
      const float* const depths = &view.depth.at(area.low.x, area.low.y + top_ + y);
      float* const row = farness_.row(y);
      for (int x = 0; x < width; ++x) {
        row[x] = std::min((near - depths[x]) * scale, background);
        least[x] = std::min(least[x], row[x]);
      }
    }
    const auto is_drawn = [](float farness) { return farness < background; };
    first_drawn_ = std::ranges::find_if(least, is_drawn) - least.begin();
    end_drawn_ =
        std::ranges::find_if(least.rbegin(), least.rend(), is_drawn).base() - least.begin();
  }

  [[nodiscard]] bool is_flat() const { return first_drawn_ >= end_drawn_; }

  // Writes the depth excesses of row `y`. Columns with only background within reach are left alone.
  // With `spares_background`, its pixels get no excess.
  void find(int y, bool spares_background, float* depth_excesses) {
    const int width = farness_.width();
    const int margin = radius_of(across_);
    const auto widened = [&](int by) {
      return std::pair{std::max(first_drawn_ - by, 0), std::min(end_drawn_ + by, width)};
    };
    const auto [first_sum, end_sum] = widened(2 * margin);
    for (int k = 0; k < std::ssize(down_); ++k)
      rows_[k] = &farness_.at(
          first_sum, std::clamp(y - top_ + k - radius_of(down_), 0, farness_.height() - 1));
    float* const sums = &column_sums_[margin];
    convolve_rows(rows_, down_, std::span(sums + first_sum, sums + end_sum));
    std::fill_n(sums - margin, margin, sums[0]);
    std::fill_n(sums + width, margin, sums[width - 1]);
    const auto [first, end] = widened(margin);
    std::iota(shifted_sums_.begin(), shifted_sums_.end(), &column_sums_[first]);
    convolve_rows(shifted_sums_, across_, std::span(depth_excesses + first, depth_excesses + end));
    const float* const own = farness_.row(y - top_);
    const float spared = spares_background ? background : 2 * background;
    for (int x = first; x < end; ++x) {
      const float excess = own[x] - depth_excesses[x];
      depth_excesses[x] = own[x] < spared ? excess : 0;
    }
  }

 private:
  // The background lies a little behind everything, so that the farthest things have edges too.
  static constexpr float background = 1.1F;

  static int radius_of(const std::vector<float>& kernel) {
    return static_cast<int>(kernel.size() / 2);
  }

  std::vector<float> across_;
  std::vector<float> down_;
  int top_;
  Raster<float> farness_;
  std::vector<float> column_sums_;
  std::vector<const float*> rows_;
  std::vector<const float*> shifted_sums_;
  int first_drawn_ = 0;
  int end_drawn_ = 0;
};

// Works in strips of rows, which stay in the cache from their depths to their colours.
void change_view(const ViewPlanes& view, double part_of_diagonal, cpu::UnsharpChange change) {
  // The filter sees only background at the edges of this area, as it would beyond them.
  const Rect area = view.drawn.grown(glm::ivec2(view.pixels_for(part_of_diagonal)) + 4)
                        .within({{0, 0}, view.colour.size()});
  if (area.empty()) return;
  const int width = area.size().x;
  const int height = area.size().y;
  const auto row_of = [&](int y) { return &view.colour.at(area.low.x, area.low.y + y); };
  const int tall = std::max(64, static_cast<int>(2 * view.pixels_for(part_of_diagonal).y));
  const int strips = (height + tall - 1) / tall;
  const auto within = [&](int y) { return std::clamp(y, 0, height - 1); };
  // The rows above and below each strip are copied before its neighbours change them.
  Image borders({width, 2 * strips});
  for (int i = 0; i < 2 * strips; ++i)
    std::copy_n(row_of(within(i / 2 * tall + (i % 2 == 0 ? -1 : tall))), width, borders.row(i));

  parallel_for(strips, [&](std::size_t index) {
    const auto strip = static_cast<int>(index);
    const int first = strip * tall;
    const int end = std::min(first + tall, height);
    UnsharpMask finder(view, area, part_of_diagonal, first - 1, end);
    if (finder.is_flat()) return;
    const glm::ivec2 three_rows(width + 1 + cpu::max_lanes, 3);
    Image colours(three_rows);
    Raster<float> depth_excesses(three_rows);
    std::array<cpu::UnsharpRow, 3> rows{};
    for (int y = first - 1; y <= end; ++y) {
      const int slot = (y + 1) % 3;
      const bool is_own = y >= first && y < end;
      std::copy_n(is_own ? row_of(y) : borders.row(2 * strip + (y == end ? 1 : 0)), width,
                  &colours.at(1, slot));
      finder.find(within(y), change.kind == cpu::UnsharpChange::Kind::darken,
                  &depth_excesses.at(1, slot));
      rows = {rows[1], rows[2], {&colours.at(1, slot), &depth_excesses.at(1, slot)}};
      if (y > first)
        cpu::apply_unsharp_mask(rows, y > 1 && y < height, change, std::span(row_of(y - 1), width));
    }
  });
}

}  // namespace

void enhance_boundaries(const ViewPlanes& view, float strength) {
  change_view(view, Effects::boundary_width, {cpu::UnsharpChange::Kind::darken, strength});
}

void add_halos(const ViewPlanes& view, float strength) {
  change_view(view, Effects::halo_width, {cpu::UnsharpChange::Kind::light, strength});
}

}  // namespace epipole
