#include "render/cpu/photo_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/photo_kernels.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {
namespace {

static_assert(std::endian::native == std::endian::little);

// This vector holds the four channels of one colour.
using Channels = float __attribute__((vector_size(16), aligned(4)));

// Makes running sums along the mean of the texels' rows that the pixels' row covers.
void sum_texels(const PhotoLayer& layer, int y, std::vector<glm::vec4>& sums) {
  const Image& image = *layer.image;
  // A pixel covers no less than one texel, which interpolates.
  const float middle = layer.first_texel.y + layer.texel_step.y * (static_cast<float>(y) + 0.5F);
  const float half = std::max(layer.texel_step.y, 1.0F) / 2;
  const auto last = static_cast<float>(image.height());
  const float from = std::clamp(middle - half, 0.0F, last - 1);
  const float to = std::clamp(middle + half, from + 0.5F, last);
  const std::size_t count = 4 * static_cast<std::size_t>(image.width());
  sums.assign(image.width() + 2, glm::vec4(0));
  float* HWY_RESTRICT const means = &sums[1].x;
  for (auto row = static_cast<int>(from); static_cast<float>(row) < to; ++row) {
    const auto top = static_cast<float>(row);
    const float weight = (std::min(top + 1, to) - std::max(top, from)) / (to - from);
    const std::uint8_t* HWY_RESTRICT const levels = &image.row(row)->r;
    for (std::size_t i = 0; i < count; ++i) means[i] += weight * static_cast<float>(levels[i]);
  }
  Channels sum{};
  auto* const values = reinterpret_cast<Channels*>(sums.data());
  for (int i = 0, end = image.width() + 2; i < end; ++i) values[i] = sum += values[i];
}

HWY_INLINE Floats sum_up_to(const float* sums, Floats texel) {
  const Ints whole = hn::ConvertTo(di, texel);
  const Floats before = hn::GatherIndex(df, sums, hn::ShiftLeft<2>(whole));
  const Floats after = hn::GatherIndex(df, sums + 4, hn::ShiftLeft<2>(whole));
  return before + (after - before) * (texel - to_floats(whole));
}

HWY_INLINE Ints level_of(Floats value) {
  return hn::ConvertTo(di, hn::Min(hn::Max(value, splat(0.0F)), splat(255.0F)));
}

// Gives the row's places their colours, from `first` up to `end`.
HWY_INLINE void colour_places(const PhotoLayer& layer, int first, int end, PhotoRow& row) {
  const Floats half = splat(std::max(layer.texel_step.x, 1.0F) / 2);
  const Floats last = splat(static_cast<float>(layer.image->width()));
  const Floats step = splat(layer.texel_step.x / row.places);
  const Floats start =
      splat(layer.first_texel.x + layer.texel_step.x * (row.origin + 0.5F / row.places));
  for (int i = first; i < end; i += lane_count) {
    const Floats middle = start + to_floats(counting_from(i)) * step;
    const Floats from = hn::Min(hn::Max(middle - half, splat(0.0F)), last - splat(1.0F));
    const Floats to = hn::Min(hn::Max(middle + half, from + splat(0.5F)), last);
    const Floats per_texel = splat(1.0F) / (to - from);
    Ints pixel = splat(0);
    for (const int channel : {2, 1, 0}) {
      const float* const sums = &row.sums[0].x + channel;
      pixel = hn::ShiftLeft<8>(pixel) |
              level_of((sum_up_to(sums, to) - sum_up_to(sums, from)) * per_texel + splat(0.4F));
    }
    store(pixel, reinterpret_cast<std::int32_t*>(&row.pixels[i]));
  }
}

// Draws into the pixels from `first` up to `end`. The vectors past those are rewritten unchanged.
HWY_INLINE void draw_pieces(const PhotoRow& row, float slope, int first, int end,
                            std::int32_t* out) {
  const auto least = static_cast<float>(first);
  const auto most = static_cast<float>(end);
  const float places = row.places;
  const float origin = row.origin;
  const auto* const pixels = reinterpret_cast<const std::int32_t*>(row.pixels.data());
  for (const auto& [left, right] : row.pieces) {
    const float from = left.x + slope * left.y - 0.5F;
    const float to = right.x + slope * right.y - 0.5F;
    if (to <= least || from >= most) continue;
    const auto low = static_cast<int>(std::ceil(std::max(from, least)));
    const auto high = static_cast<int>(std::ceil(std::min(to, most)));
    if (low >= high) continue;
    const Floats step = splat(places * (right.x - left.x) / std::max(to - from, 1e-3F));
    const Floats start = splat((left.x - origin) * places);
    const Floats last = splat((right.x - origin) * places);
    // Whole vectors are kept in their places, as a load that straddles two stores would wait.
    for (int x = low & -lane_count; x < high; x += lane_count) {
      const Ints columns = counting_from(x);
      const Floats along = hn::Max(to_floats(columns) - splat(from), splat(0.0F));
      const Ints seen = hn::IfThenElseZero(
          hn::And(columns > splat(low - 1), columns < splat(high)),
          hn::GatherIndex(di, pixels, hn::ConvertTo(di, hn::Min(start + along * step, last))));
      store(hn::BitCast(di, hn::Max(hn::BitCast(du, seen), hn::BitCast(du, load(out + x)))),
            out + x);
    }
  }
}

}  // namespace

void fill_layer_row(const PhotoLayer& layer, int y, glm::vec2 range, PhotoRow& row) {
  if (row.pieces.empty()) return;
  row.origin = std::floor(layer.low.x) - 2;
  const auto place_of = [&](float x) { return static_cast<int>((x - row.origin) * row.places); };
  row.pixels.resize(place_of(layer.high.x + 3) + max_lanes);
  sum_texels(layer, y, row.sums);
  int coloured = 0;
  for (const auto& [left, right] : row.pieces) {
    const int first = std::max(coloured, place_of(left.x));
    const int count = place_of(right.x) + 1 - first;
    if (count <= 0) continue;
    coloured = first + static_cast<int>(whole_vectors(count));
    colour_places(layer, first, coloured, row);
  }
  const float steps = 253 / std::max(range.y - range.x, 1e-3F);
  for (const auto& [left, right] : row.pieces) {
    const Floats rise = splat((left.y - right.y) / std::max(right.x - left.x, 1e-6F) * steps);
    const Floats start = splat(1.5F + (range.y - left.y) * steps);
    const int end = place_of(right.x) + 1;
    for (int i = place_of(left.x); i < end; i += lane_count) {
      const Floats x = (to_floats(counting_from(i)) + splat(0.5F)) / splat(row.places) +
                       splat(row.origin - left.x);
      const Ints nearness =
          level_of(start + rise * hn::Min(hn::Max(x, splat(0.0F)), splat(right.x - left.x)));
      auto* const pixels = reinterpret_cast<std::int32_t*>(&row.pixels[i]);
      store(hn::IfThenElse(counting_from(i) < splat(end),
                           (load(pixels) & splat(0xFFFFFF)) | hn::ShiftLeft<24>(nearness),
                           load(pixels)),
            pixels);
    }
  }
}

void draw_layers(std::span<const PhotoRow> layers, float slope, Rgba8 blank,
                 std::span<std::uint32_t> out) {
  const auto width = static_cast<int>(out.size());
  auto* const pixels = reinterpret_cast<std::int32_t*>(out.data());
  for (int x = 0; x < width; x += lane_count) store(splat(0), pixels + x);
  const std::size_t front = std::min<std::size_t>(layers.size(), 2);
  for (const PhotoRow& layer : layers.first(front)) draw_pieces(layer, slope, 0, width, pixels);
  // Only blocks with a gap need the other layers. Their size does not depend on the processor, so
  // that the picture does not either.
  constexpr int block = 32;
  const Ints opaque = splat(std::bit_cast<std::int32_t>(0xFF000000));
  for (int first = 0; first < width; first += block) {
    const int end = std::min(first + block, width);
    bool has_gap = false;
    for (int x = first; x < end; x += lane_count)
      has_gap |=
          !hn::AllFalse(di, hn::And(load(pixels + x) == splat(0), counting_from(x) < splat(end)));
    for (std::size_t i = front; has_gap && i < layers.size(); ++i)
      draw_pieces(layers[i], slope, first, end, pixels);
    for (int x = first; x < end; x += lane_count) {
      const Ints pixel = load(pixels + x);
      store(hn::IfThenElse(pixel == splat(0), splat(std::bit_cast<std::int32_t>(blank)),
                           pixel | opaque),
            pixels + x);
    }
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(fill_layer_row);
HWY_EXPORT(draw_layers);

void fill_photo_row(const PhotoLayer& layer, int y, glm::vec2 range, PhotoRow& row) {
  HWY_DYNAMIC_DISPATCH(fill_layer_row)(layer, y, range, row);
}

void draw_photo_view(std::span<const PhotoRow> layers, float slope, Rgba8 blank,
                     std::span<std::uint32_t> out) {
  HWY_DYNAMIC_DISPATCH(draw_layers)(layers, slope, blank, out);
}

}  // namespace epipole::cpu
#endif
