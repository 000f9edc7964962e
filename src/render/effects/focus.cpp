// This kernel blurs for depth of field, first along the rows and then down the columns, with lanes
// along the row. It touches nothing past the end of an image's row, and writes only the rows that
// it is given, so threads may take separate strips.

#include "render/effects/focus.h"

#include "display/views.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/focus.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Points to a row stored as five planes: linear red, green and blue times alpha; alpha; and the
// blur, from -1 at the nearest to 1 at the farthest. Each plane is padded with zeros, which spread
// nowhere.
struct PlanarRow {
  static constexpr int planes = 5;

  float* first;
  std::ptrdiff_t pitch;

  [[nodiscard]] HWY_INLINE Channels colour(int x) const {
    return {{load(first + x), load(first + pitch + x), load(first + 2 * pitch + x)},
            load(first + 3 * pitch + x)};
  }
  [[nodiscard]] HWY_INLINE real blur(int x) const { return load(first + 4 * pitch + x); }

  HWY_INLINE void set(int x, const Channels& colour, real blur) const {
    for (int k = 0;
         const real value : {colour.rgb.x, colour.rgb.y, colour.rgb.z, colour.alpha, blur})
      store(value.v, first + k++ * pitch + x);
  }
};

/// A tap is a shifted row that the filter reads, with its distance in pixels.
struct Tap {
  PlanarRow row;
  float distance;
};

HWY_INLINE Channels spread(std::span<const Tap> taps, int x, real own, real most) {
  Channels sum{vec3(0.0F), 0.0F};
  real weights = 0.0F;
  for (const auto& [row, distance] : taps) {
    const real other = row.blur(x);
    const real reach = most * min(abs(other), pick(own < other, abs(own), 1.0F)) + 1.0F;
    const real weight = max(reach - distance, 0.0F) / (reach * reach);
    const Channels colour = row.colour(x);
    sum = {sum.rgb + colour.rgb * weight, sum.alpha + colour.alpha * weight};
    weights = weights + weight;
  }
  const real share = 1.0F / weights;
  return {sum.rgb * share, sum.alpha * share};
}

HWY_INLINE void decode_row(const Image& sharp, const Raster<float>& depth, int y,
                           const FocusBlur blur, const PlanarRow out) {
  const int width = sharp.width();
  for (int x = 0; x < width; x += lane_count) {
    const Channels bytes = channels_of(bits_of(load_some(&sharp.at(x, y), width - x)));
    const real alpha = bytes.alpha * (1.0F / 255);
    const real z = load_some(&depth.at(x, y), width - x);
    const real parallax = z / ((z * blur.perspective - 1.0F) * blur.widest);
    out.set(x, {decode_rgb(bytes.rgb * (1.0F / 255)) * alpha, alpha},
            pick(no_depth < z, min(max(parallax, -1.0F), 1.0F), 1.0F));
  }
}

HWY_INLINE Ints encoded_pixels(const Channels& mean) {
  return to_pixels(min(mean.rgb * (1.0F / max(mean.alpha, 1e-6F)), vec3(1.0F)),
                   to_byte(mean.alpha));
}

void blur_rows(const Image& sharp, const Raster<float>& depth, const FocusBlur& blur, int first,
               int end, Image& out) {
  const int width = sharp.width();
  const glm::ivec2 reach = glm::min(glm::ceil(blur.most), glm::vec2(sharp.size()));
  const auto pitch = static_cast<std::ptrdiff_t>(whole_vectors(width) + whole_vectors(reach.x));
  // A ring holds the rows that are already blurred horizontally, and one more row holds the input.
  const int kept = std::min(2 * reach.y + 1, sharp.height());
  Buffer<float> memory;
  memory.reserve(pitch * (PlanarRow::planes * (kept + 1) + 1));
  const auto row_at = [&](int index) {
    return PlanarRow{&memory[pitch * (PlanarRow::planes * index + 1)], pitch};
  };
  const PlanarRow fresh = row_at(kept);
  std::vector<Tap> across;
  for (int k = -reach.x; k <= reach.x; ++k)
    across.push_back({{fresh.first + k, pitch}, static_cast<float>(std::abs(k))});

  std::vector<Tap> down;
  for (int y = first, next = std::max(first - reach.y, 0); y < end; ++y) {
    for (; next <= std::min(y + reach.y, sharp.height() - 1); ++next) {
      decode_row(sharp, depth, next, blur, fresh);
      const PlanarRow row = row_at(next % kept);
      for (int x = 0; x < width; x += lane_count)
        row.set(x, spread(across, x, fresh.blur(x), blur.most.x), fresh.blur(x));
    }
    down.clear();
    for (int other = std::max(y - reach.y, 0); other < next; ++other)
      down.push_back({row_at(other % kept), static_cast<float>(std::abs(other - y))});
    const PlanarRow own = row_at(y % kept);
    for (int x = 0; x < width; x += lane_count)
      store_some(encoded_pixels(spread(down, x, own.blur(x), blur.most.y)), &out.at(x, y),
                 width - x);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(blur_rows);

void blur_rows(const Image& sharp, const Raster<float>& depth, const FocusBlur& blur, int first,
               int end, Image& out) {
  HWY_DYNAMIC_DISPATCH(blur_rows)(sharp, depth, blur, first, end, out);
}

}  // namespace epipole::cpu
#endif
