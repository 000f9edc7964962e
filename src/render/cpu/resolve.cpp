#include "render/cpu/resolve.h"

#include <utility>

#include "epipole/limits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/resolve.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// One sample of each of a vector of pixels.
struct Samples {
  Floats nearness;
  Ints ids;
};

HWY_INLINE Samples take_keys(Key* keys) {
  Floats ids;
  Floats nearness;
  load_pairs(keys, ids, nearness);
  store(hn::Zero(df), reinterpret_cast<float*>(keys));
  store(hn::Zero(df), reinterpret_cast<float*>(keys) + lanes);
  return {nearness, bits_of(ids)};
}

// Parts one row of keys, for a vector of pixels, by each sample's place in its pixel.
HWY_INLINE void take_row(Key* keys, int count, Samples* samples) {
  if (count == 1) {
    samples[0] = take_keys(keys);
    return;
  }
  if (count == 2) {
    const Fields pairs = load_records([&](std::size_t lane) { return keys + 2 * lane; });
    samples[0] = {pairs.y, bits_of(pairs.x)};
    samples[1] = {pairs.w, bits_of(pairs.z)};
    for (std::size_t k = 0; k < 4; ++k)
      store(hn::Zero(df), reinterpret_cast<float*>(keys) + k * lanes);
    return;
  }
  for (int k = 0; k < count; ++k) {
    std::array<Key, lanes> picked{};
    for (std::size_t lane = 0; lane < lanes; ++lane)
      std::swap(picked[lane], keys[lane * count + k]);
    samples[k] = take_keys(picked.data());
  }
}

// One fragment for each of a vector of pixels.
struct Pieces {
  Ints ids;
  Ints places;
  Floats x;
  Floats y;
  Floats nearness;
  Ints tallies;
};

// Adds fragments to the queue of the latest run. It holds that queue's count in a register, and
// does not ask whether a vector has any, as a processor cannot foresee that.
class Emitter {
 public:
  HWY_INLINE explicit Emitter(Queues& queues) : queues_(queues) { follow(); }

  // All have one row. `Whole` ones fill their pixels.
  template <bool Whole>
  HWY_INLINE void emit(const Pieces& pieces, Mask chosen, Floats slope) {
    for (;;) {
      const Mask mine =
          hn::And(chosen, hn::AndNot(less(pieces.ids, first_), less(pieces.ids, end_)));
      append(pieces.ids, mine, &queue_->ids[count_]);
      append(pieces.places, mine, &queue_->place[count_]);
      append(pieces.x, mine, &queue_->x[count_]);
      store(pieces.y, &queue_->y[count_]);
      append(pieces.nearness, mine, &queue_->nearness[count_]);
      if constexpr (Whole) {
        store(splat(1.0F), &queue_->weight[count_]);
      } else {
        append(pieces.tallies, mine, &queue_->tally[count_]);
      }
      store(slope, &queue_->slope[count_]);
      count_ += hn::CountTrue(df, mine);
      if (HWY_UNLIKELY(count_ >= Fragments::batch)) {
        finish();
        queues_.flush_batch(*queue_);
        follow();
      }
      chosen = hn::AndNot(mine, chosen);
      if (HWY_LIKELY(!any(chosen))) return;
      finish();
      queues_.enter_run(hn::GetLane(compressed(pieces.ids, chosen)));
      follow();
    }
  }

  HWY_INLINE void finish() { queue_->count = count_; }

 private:
  HWY_INLINE void follow() {
    queue_ = queues_.queue;
    count_ = queue_->count;
    first_ = splat(queues_.run.first);
    end_ = splat(queues_.run.end);
  }

  Ints first_;
  Ints end_;
  Queues& queues_;
  Fragments* queue_ = nullptr;
  std::size_t count_ = 0;
};

// Which samples of a pixel may be shaded as one.
struct Likeness {
  // Of SampleGrid::patch_tolerance().
  Floats part;
  Floats least;
  // The bits of the patch, or none if every sample is shaded.
  Ints allowed;

  HWY_INLINE explicit Likeness(const Stage& stage)
      : part(splat(stage.grid.patch_tolerance().x)),
        least(splat(stage.grid.patch_tolerance().y)),
        allowed(splat(stage.style->shades_every_sample ? 0 : int{Triangle::patch_mask})) {}
};

// Takes each pixel's first sample that is `left`, and the others that lie on its patch at about its
// depth. They become one fragment. None is left before `from`.
HWY_INLINE void take_piece(const Likeness& likeness, const Samples* samples, const Ints* patches,
                           Mask* left, int from, int side, Pieces& pieces) {
  const int count = side * side;
  Floats nearness = samples[count - 1].nearness;
  Floats ids = from_bits(samples[count - 1].ids);
  Floats patch = from_bits(patches[count - 1]);
  for (int k = count - 2; k >= from; --k) {
    nearness = hn::IfThenElse(left[k], samples[k].nearness, nearness);
    ids = hn::IfThenElse(left[k], from_bits(samples[k].ids), ids);
    patch = hn::IfThenElse(left[k], from_bits(patches[k]), patch);
  }
  const Floats tolerance = hn::MulAdd(nearness, likeness.part, likeness.least);
  Ints sums = splat(0);
  for (int k = from; k < count; ++k) {
    Mask joins = left[k];
    if (k > from) {
      joins = hn::And(hn::And(joins, equal(patches[k], bits_of(patch))),
                      hn::Abs(samples[k].nearness - nearness) <= tolerance);
    }
    left[k] = hn::AndNot(joins, left[k]);
    sums = sums + (bits_of(hn::VecFromMask(df, joins)) & splat(Tally::of_sample(k, side)));
  }
  pieces.ids = bits_of(ids);
  pieces.nearness = nearness;
  pieces.tallies = sums;
}

// `Side` is the count of samples along a pixel's side where that is known, and otherwise 0.
template <int Side>
HWY_INLINE void resolve_part(const Queues& queues, bool shading, const Likeness& likeness,
                             const KeyRows rows, const Extent pixels, Emitter& emitter) {
  const Stage& stage = *queues.context.stage;
  const int side = Side > 0 ? Side : stage.grid.samples;
  constexpr std::size_t most = Side > 0 ? Side : limits::anti_aliasing;
  const int start = rows.view * queues.canvas.stride;
  // Aligned vectors are quicker, unless they take one more for a short run.
  const int first = pixels.end - pixels.first <= lane_count
                        ? std::min(pixels.first, queues.canvas.stride - lane_count)
                        : pixels.first & -lane_count;
  float* const nearness = queues.canvas.nearness;
  for (int x = first; x < pixels.end; x += lane_count) {
    std::array<Samples, most * most> samples;
    for (int row = 0; row < side; ++row) {
      take_row(rows.row(row) + std::ptrdiff_t{x} * side, side,
               &samples[std::size_t{1} * row * side]);
    }
    if (nearness != nullptr) {
      float* const out = nearness + (start + x);
      Floats nearest = load(out);
      for (int k = 0; k < side * side; ++k) nearest = hn::Max(nearest, samples[k].nearness);
      store(nearest, out);
    }
    if (!shading) continue;
    const Pieces corners{samples[0].ids,
                         counting_from(start + x),
                         to_floats(counting_from(x)) * splat(static_cast<float>(side)),
                         splat(static_cast<float>(rows.y * side)),
                         samples[0].nearness,
                         splat(0)};
    if constexpr (Side == 1) {
      emitter.emit<true>(corners, samples[0].nearness > hn::Zero(df), splat(rows.slope));
    } else {
      std::array<Mask, most * most> left;
      std::array<Ints, most * most> patches;
      for (int k = 0; k < side * side; ++k) {
        left[k] = samples[k].nearness > hn::Zero(df);
        patches[k] = (samples[k].ids & likeness.allowed) | hn::AndNot(likeness.allowed, splat(k));
      }
#pragma GCC unroll 4
      for (int from = 0; from < side * side; ++from) {
        Mask found = left[from];
        for (int k = from + 1; k < side * side; ++k) found = hn::Or(found, left[k]);
        if (!any(found)) break;
        Pieces pieces = corners;
        take_piece(likeness, samples.data(), patches.data(), left.data(), from, side, pieces);
        emitter.emit<false>(pieces, found, splat(rows.slope));
      }
    }
  }
}

template <int Side>
HWY_NOINLINE void resolve_with(std::span<const KeyedPixels> parts, bool shading, Queues& queues) {
  const Likeness likeness(*queues.context.stage);
  Emitter emitter(queues);
  for (const KeyedPixels& part : parts)
    resolve_part<Side>(queues, shading, likeness, part.rows, part.pixels, emitter);
  emitter.finish();
}

void resolve_keys(std::span<const KeyedPixels> parts, bool shading, Queues& queues) {
  const int side = queues.context.stage->grid.samples;
  if (side == 1) {
    resolve_with<1>(parts, shading, queues);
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
