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
#if HWY_TARGET != HWY_SCALAR
  if (count == 2) {
    const Samples left = take_keys(keys);
    const Samples right = take_keys(keys + lanes);
    samples[0] = {hn::ConcatEven(df, right.nearness, left.nearness),
                  hn::ConcatEven(di, right.ids, left.ids)};
    samples[1] = {hn::ConcatOdd(df, right.nearness, left.nearness),
                  hn::ConcatOdd(di, right.ids, left.ids)};
    return;
  }
#endif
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
  Floats weight;
};

// Adds fragments to the queue of the latest run. It holds that queue's count in a register, and
// does not ask whether a vector has any, as a processor cannot foresee that.
class Emitter {
 public:
  HWY_INLINE explicit Emitter(Resolver& resolver) : resolver_(resolver) { follow(); }

  // `Whole` fragments all have one row and one weight.
  template <bool Whole>
  HWY_INLINE void emit(const Pieces& pieces, Mask chosen, Floats slope) {
    for (;;) {
      const Mask mine =
          hn::And(chosen, hn::AndNot(less(pieces.ids, first_), less(pieces.ids, end_)));
      append(pieces.ids, mine, &queue_->ids[count_]);
      append(pieces.places, mine, &queue_->place[count_]);
      append(pieces.x, mine, &queue_->x[count_]);
      store(Whole ? pieces.y : compressed(pieces.y, mine), &queue_->y[count_]);
      store(Whole ? pieces.weight : compressed(pieces.weight, mine), &queue_->weight[count_]);
      store(slope, &queue_->slope[count_]);
      count_ += hn::CountTrue(df, mine);
      if (HWY_UNLIKELY(count_ >= Fragments::batch)) {
        finish();
        resolver_.flush_batch(*queue_);
        follow();
      }
      chosen = hn::AndNot(mine, chosen);
      if (HWY_LIKELY(!any(chosen))) return;
      finish();
      resolver_.enter_run(hn::GetLane(compressed(pieces.ids, chosen)));
      follow();
    }
  }

  HWY_INLINE void finish() { queue_->count = count_; }

 private:
  HWY_INLINE void follow() {
    queue_ = resolver_.queue;
    count_ = queue_->count;
    first_ = splat(resolver_.run.first);
    end_ = splat(resolver_.run.end);
  }

  Ints first_;
  Ints end_;
  Resolver& resolver_;
  Fragments* queue_ = nullptr;
  std::size_t count_ = 0;
};

// Takes each pixel's first sample that is left, and the others that lie on its patch at about its
// depth. They become one fragment at their middle. Returns the pixels that had any.
HWY_INLINE Mask take_piece(const Stage& stage, Samples* samples, int side, Pieces& pieces) {
  const int count = side * side;
  const Floats zero = hn::Zero(df);
  Samples first = samples[count - 1];
  for (int k = count - 2; k >= 0; --k) {
    const Mask left = samples[k].nearness > zero;
    first = {hn::IfThenElse(left, samples[k].nearness, first.nearness),
             choose(left, samples[k].ids, first.ids)};
  }
  const Mask found = first.nearness > zero;
  if (!any(found)) return found;

  const SampleGrid& grid = stage.grid;
  const float depth = -3 * static_cast<float>(side) * grid.sample_size.y;  // Three pixels' widths.
  const Floats tolerance =
      grid.perspective > 0 ? first.nearness * splat(depth * grid.perspective) : splat(depth);
  const bool singly = stage.style->shades_every_sample;
  Floats taken = zero;
  Floats x = zero;
  Floats y = zero;
  for (int k = 0; k < count; ++k) {
    Mask joins =
        hn::And(hn::And(samples[k].nearness > zero,
                        hn::Abs(samples[k].nearness - first.nearness) <= tolerance),
                equal((samples[k].ids ^ first.ids) & splat(int{Triangle::patch_mask}), splat(0)));
    if (singly) joins = hn::And(joins, taken == zero);
    samples[k].nearness = hn::IfThenZeroElse(joins, samples[k].nearness);
    const glm::vec2 place = glm::ivec2(k % side, k / side);
    taken = hn::IfThenElse(joins, taken + splat(1.0F), taken);
    x = hn::IfThenElse(joins, x + splat(place.x), x);
    y = hn::IfThenElse(joins, y + splat(place.y), y);
  }
  const Floats share = splat(1.0F) / taken;
  pieces = {first.ids, pieces.places, hn::MulAdd(x, share, pieces.x),
            hn::MulAdd(y, share, pieces.y), taken * splat(1 / static_cast<float>(count))};
  return found;
}

// `Side` is the count of samples along a pixel's side where that is known, and otherwise 0.
template <int Side>
HWY_INLINE void resolve_part(const Resolver& resolver, const KeyRows rows, const Extent pixels,
                             Emitter& emitter) {
  const Stage& stage = *resolver.context.stage;
  const int side = Side > 0 ? Side : stage.grid.samples;
  constexpr std::size_t most = Side > 0 ? Side : limits::anti_aliasing;
  const int start = rows.view * resolver.canvas.stride;
  // Aligned vectors are quicker, unless they take one more for a short run.
  const int first = pixels.end - pixels.first <= lane_count
                        ? std::min(pixels.first, resolver.canvas.stride - lane_count)
                        : pixels.first & -lane_count;
  float* const nearness = resolver.canvas.nearness;
  const bool shading = resolver.shading;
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
    const Pieces corners{samples[0].ids, counting_from(start + x),
                         to_floats(counting_from(x)) * splat(static_cast<float>(side)),
                         splat(static_cast<float>(rows.y * side)), splat(1.0F)};
    if constexpr (Side == 1) {
      emitter.emit<true>(corners, samples[0].nearness > hn::Zero(df), splat(rows.slope));
    } else {
      for (;;) {
        Pieces pieces = corners;
        const Mask found = take_piece(stage, samples.data(), side, pieces);
        if (!any(found)) break;
        emitter.emit<false>(pieces, found, splat(rows.slope));
      }
    }
  }
}

template <int Side>
HWY_NOINLINE void resolve_with(Resolver& resolver, std::span<const KeyedPixels> parts) {
  Emitter emitter(resolver);
  for (const KeyedPixels& part : parts)
    resolve_part<Side>(resolver, part.rows, part.pixels, emitter);
  emitter.finish();
}

void resolve_keys(Resolver& resolver, std::span<const KeyedPixels> parts) {
  const int side = resolver.context.stage->grid.samples;
  if (side == 1) {
    resolve_with<1>(resolver, parts);
  } else if (side == 2) {
    resolve_with<2>(resolver, parts);
  } else {
    resolve_with<0>(resolver, parts);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(resolve_keys);

void Resolver::resolve(std::span<const KeyedPixels> parts) {
  HWY_DYNAMIC_DISPATCH(resolve_keys)(*this, parts);
}

void Resolver::enter_run(TriangleId id) {
  run = context.band->run_of(id);
  queue =
      &queues[static_cast<std::size_t>(run.surface - context.stage->surfaces.data()) % queue_count];
  if (queue->surface == run.surface) return;
  flush(*queue);
  queue->surface = run.surface;
}

void Resolver::flush(Fragments& fragments) {
  if (fragments.count == 0) return;
  shade(context, fragments, shades);
  (context.stage->grid.samples == 1 ? paint : accumulate)(fragments, shades, canvas);
  fragments.count = 0;
}

void Resolver::flush_batch(Fragments& fragments) {
  const std::size_t rest = std::exchange(fragments.count, Fragments::batch) - Fragments::batch;
  flush(fragments);
  const auto keep = [](auto&... fields) {
    (std::copy_n(&fields[Fragments::batch], most_lanes, fields.begin()), ...);
  };
  keep(fragments.ids, fragments.x, fragments.y, fragments.slope, fragments.weight, fragments.place);
  fragments.count = rest;
}

}  // namespace epipole::cpu
#endif
