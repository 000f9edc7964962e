// This kernel turns keys into fragments, with one pixel in each lane. It clears the keys as it
// reads them, which readies them for the next view.
//
// It reads and clears whole vectors around the given pixels, but stays within the view's padded
// row. The keys and the queues must belong to one thread.

#include "render/cpu/resolve/resolve.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/resolve/resolve.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/resolve/pieces-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE Samples take_keys(Key* keys) {
  Floats ids;
  Floats nearness;
  load_pairs(keys, ids, nearness);
  store(hn::Zero(df), reinterpret_cast<float*>(keys));
  store(hn::Zero(df), reinterpret_cast<float*>(keys) + lanes);
  return {nearness, bits_of(ids)};
}

// Takes one row of keys for a vector of pixels, and splits it by each sample's column in its pixel.
template <int Side>
HWY_INLINE void take_row(Key* keys, int side, Samples* samples) {
  if constexpr (Side == 2) {
    auto* const from = reinterpret_cast<float*>(keys);
    const Fields pairs = transposed(
        {load(from), load(from + lanes), load(from + 2 * lanes), load(from + 3 * lanes)});
    samples[0] = {pairs.y, bits_of(pairs.x)};
    samples[1] = {pairs.w, bits_of(pairs.z)};
    for (std::size_t k = 0; k < 4; ++k) store(hn::Zero(df), from + k * lanes);
  } else {
    for (int k = 0; k < side; ++k) {
      std::array<Key, lanes> picked{};
      for (std::size_t lane = 0; lane < lanes; ++lane)
        std::swap(picked[lane], keys[lane * side + k]);
      samples[k] = take_keys(picked.data());
    }
  }
}

// Returns the pixel that take_row() gives to each lane, as its shuffles stay within 128 bits.
template <int Side>
HWY_INLINE Ints pixels_of_lanes() {
  const Ints lane = hn::Iota(di, 0);
  return Side == 2 ? (lane & splat(3)) * splat(lane_count / 4) + hn::ShiftRight<2>(lane) : lane;
}

// Puts values that are ordered as in pixels_of_lanes() back in the order of the pixels.
template <int Side>
HWY_INLINE Floats by_pixel(Floats values) {
  constexpr int blocks = lane_count / 4;
  if constexpr (Side != 2 || blocks < 2) {
    return values;
  } else {
    const Ints pixel = hn::Iota(di, 0);
    const Ints lane =
        hn::ShiftLeft<2>(pixel & splat(blocks - 1)) + hn::ShiftRight<blocks / 2>(pixel);
    return hn::TableLookupLanes(values, hn::IndicesFromVec(df, lane));
  }
}

HWY_INLINE void keep_nearest(Floats nearness, float* out) {
  store(hn::IfThenElse(nearness > hn::Zero(df), hn::Max(nearness, load(out)), load(out)), out);
}

// Resolves pixels that have one sample each.
HWY_NOINLINE void resolve_whole(std::span<const KeyedPixels> parts, bool shading, Queues& queues) {
  Emitter emitter(queues);
  const RowBuffer& row_buffer = queues.row_buffer;
  float* const nearness = row_buffer.nearness;
  for (const KeyedPixels& part : parts) {
    const KeyRows rows = part.rows;
    const Extent pixels = part.pixels;
    const int start = rows.view * row_buffer.stride;
    // Aligned vectors are quicker, unless aligning makes a short run take two.
    const int first = pixels.end - pixels.first <= lane_count
                          ? row_buffer.first_of_fewest(pixels, lane_count)
                          : pixels.first & -lane_count;
    for (int x = first; x < pixels.end; x += lane_count) {
      const Samples sample = take_keys(rows.row(0) + x);
      if (nearness != nullptr) keep_nearest(sample.nearness, nearness + (start + x));
      if (!shading) continue;
      const auto write = [&](Fragments & to, std::size_t at, auto pack)
          __attribute__((always_inline)) {
        const Ints columns = pack(counting_from(x));
        store(pack(sample.ids), &to.ids[at]);
        store(pack(sample.nearness), &to.nearness[at]);
        store(columns + splat(start), &to.place[at]);
        store(to_floats(columns), &to.x[at]);
        store(splat(static_cast<float>(rows.y)), &to.y[at]);
        store(splat(1.0F), &to.weight[at]);
        store(splat(rows.slope), &to.slope[at]);
      };
      emitter.emit(sample.ids, sample.nearness > hn::Zero(df), write);
    }
  }
  emitter.finish();
}

// Lists the pieces of up to SampleSet::max_pixels pixels. `nearness` is the view's row, or null.
template <int Side>
HWY_INLINE void take_pixels(const KeyRows& rows, Extent pixels, bool shading, float* nearness,
                            Pieces<Side>& pieces) {
  const int side = pieces.side();
  Ints places = hn::ShiftLeft<SampleSet::pixel_shift>(pixels_of_lanes<Side>());
  for (int x = pixels.first; x < pixels.end; x += lane_count) {
    std::array<Samples, Pieces<Side>::max_samples> samples;
    for (int row = 0; row < side; ++row) {
      take_row<Side>(rows.row(row) + std::ptrdiff_t{x} * side, side,
                     &samples[std::size_t{1} * row * side]);
    }
    if (nearness != nullptr) {
      Floats nearest = hn::Zero(df);
      for (int k = 0; k < side * side; ++k) nearest = hn::Max(nearest, samples[k].nearness);
      keep_nearest(by_pixel<Side>(nearest), nearness + x);
    }
    if (shading) pieces.add(samples.data(), places);
    places = places + splat(lane_count << SampleSet::pixel_shift);
  }
}

template <int Side>
HWY_NOINLINE void resolve_with(std::span<const KeyedPixels> parts, bool shading, Queues& queues) {
  typename Pieces<Side>::Room room;
  Pieces<Side> pieces(*queues.context.stage, room);
  Emitter emitter(queues);
  const RowBuffer& row_buffer = queues.row_buffer;
  for (const auto& [rows, pixels] : parts) {
    const int start = rows.view * row_buffer.stride;
    float* const nearness = row_buffer.nearness == nullptr ? nullptr : row_buffer.nearness + start;
    for (int x = row_buffer.first_of_fewest(pixels, lane_count); x < pixels.end;
         x += SampleSet::max_pixels) {
      take_pixels(rows, {x, std::min(x + SampleSet::max_pixels, pixels.end)}, shading, nearness,
                  pieces);
      pieces.emit(rows, x, start, emitter);
    }
  }
  emitter.finish();
}

void resolve_keys(std::span<const KeyedPixels> parts, bool shading, Queues& queues) {
  const int side = queues.context.stage->grid.samples;
  if (side == 1) {
    resolve_whole(parts, shading, queues);
  } else if (side == 2) {
    resolve_with<2>(parts, shading, queues);
  } else {
    resolve_with<0>(parts, shading, queues);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(resolve_keys);

void resolve(std::span<const KeyedPixels> parts, bool shading, Queues& queues) {
  HWY_DYNAMIC_DISPATCH(resolve_keys)(parts, shading, queues);
}

}  // namespace epipole::cpu
#endif
