#include "render/cpu/resolve.h"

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

class Emitter {
 public:
  HWY_INLINE Emitter(Resolver& resolver, const KeyRows& rows, int samples)
      : resolver_(resolver), rows_(rows), samples_(static_cast<float>(samples)) {}

  // Queues the chosen lanes of the pixels from `x` on, each at `offset` samples within its pixel.
  HWY_INLINE void emit(Mask chosen, Ints ids, int x, glm::vec2 offset, float weight) {
    while (any(chosen)) {
      Mask mine = hn::And(chosen, in_run(ids));
      if (!any(mine)) {
        enter_run(hn::GetLane(compressed(ids, chosen)));
        mine = hn::And(chosen, in_run(ids));
      }
      Fragments& queue = *queue_;
      const std::size_t at = queue.count;
      const Ints columns = compressed(hn::Iota(di, x), mine);
      append(ids, mine, &queue.ids[at]);
      store(hn::MulAdd(to_floats(columns), splat(samples_), splat(offset.x)), &queue.x[at]);
      store(splat(static_cast<float>(rows_.y) * samples_ + offset.y), &queue.y[at]);
      store(splat(rows_.slope), &queue.slope[at]);
      store(splat(weight), &queue.weight[at]);
      store(columns + splat(rows_.view * resolver_.canvas.stride), &queue.place[at]);
      queue.count = at + hn::CountTrue(df, mine);
      if (queue.full()) resolver_.flush(queue);
      chosen = hn::AndNot(mine, chosen);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Mask in_run(Ints ids) const {
    return hn::AndNot(less(ids, splat(run_.first)), less(ids, splat(run_.end)));
  }

  HWY_INLINE void enter_run(TriangleId id) {
    run_ = resolver_.context.band->run_of(id);
    const auto index =
        static_cast<std::size_t>(run_.surface - resolver_.context.stage->surfaces.data());
    queue_ = &resolver_.queues[index % Resolver::queue_count];
    if (queue_->surface == run_.surface) return;
    resolver_.flush(*queue_);
    queue_->surface = run_.surface;
  }

  Resolver& resolver_;
  KeyRows rows_;
  float samples_;
  Band::Run run_{};
  Fragments* queue_ = nullptr;
};

// Pixels whose samples all lie on one patch, and spread in depth by under three pixels' widths.
HWY_INLINE Mask find_smooth(const SampleGrid& grid, const Samples* samples, int count,
                            Floats& nearest) {
  Floats farthest = samples[0].nearness;
  Ints differences = splat(0);
  for (int k = 1; k < count; ++k) {
    nearest = hn::Max(nearest, samples[k].nearness);
    farthest = hn::Min(farthest, samples[k].nearness);
    differences = differences | (samples[k].ids ^ samples[0].ids);
  }
  const float depth = 3 * static_cast<float>(grid.samples) / std::abs(grid.scale.y);
  const Floats tolerance =
      grid.perspective > 0 ? farthest * splat(depth * grid.perspective) : splat(depth);
  return hn::And(hn::And(farthest > hn::Zero(df), nearest - farthest < tolerance),
                 equal(differences & splat(int{Triangle::patch_mask}), splat(0)));
}

// `Side` is the count of samples along a pixel's side where that is known, and otherwise 0.
template <int Side>
HWY_INLINE void resolve_with(Resolver& resolver, const KeyRows& rows, Extent pixels) {
  const SampleGrid& grid = resolver.context.stage->grid;
  const int side = Side > 0 ? Side : grid.samples;
  constexpr std::size_t most = Side > 0 ? Side : limits::anti_aliasing;
  const float centre = static_cast<float>(side - 1) / 2;
  const Mask may_be_smooth =
      hn::FirstN(df, resolver.context.stage->style->shades_every_sample ? 0 : lanes);
  Emitter emitter(resolver, rows, side);
  // Aligned vectors are quicker, unless they take one more for a short run.
  const int first = pixels.end - pixels.first <= lane_count
                        ? std::min(pixels.first, resolver.canvas.stride - lane_count)
                        : pixels.first / lane_count * lane_count;
  for (int x = first; x < pixels.end; x += lane_count) {
    std::array<Samples, most * most> samples;
    for (int row = 0; row < side; ++row) {
      take_row(rows.row(row) + std::ptrdiff_t{x} * side, side,
               &samples[std::size_t{1} * row * side]);
    }
    Floats nearest = samples[0].nearness;
    const Mask smooth =
        Side == 1 ? nearest > hn::Zero(df)
                  : hn::And(may_be_smooth, find_smooth(grid, samples.data(), side * side, nearest));
    if (resolver.canvas.nearness != nullptr) {
      float* const out = resolver.canvas.nearness + (rows.view * resolver.canvas.stride + x);
      store(hn::Max(load(out), nearest), out);
    }
    if (!resolver.shading) continue;
    emitter.emit(smooth, samples[0].ids, x, {centre, centre}, 1);
    if (Side != 1 && any(hn::AndNot(smooth, nearest > hn::Zero(df)))) {
      for (int k = 0; k < side * side; ++k) {
        emitter.emit(hn::AndNot(smooth, samples[k].nearness > hn::Zero(df)), samples[k].ids, x,
                     glm::ivec2(k % side, k / side), 1 / static_cast<float>(side * side));
      }
    }
  }
}

void resolve_keys(Resolver& resolver, const KeyRows& rows, const Extent& pixels) {
  const int side = resolver.context.stage->grid.samples;
  if (side == 1) {
    resolve_with<1>(resolver, rows, pixels);
  } else if (side == 2) {
    resolve_with<2>(resolver, rows, pixels);
  } else {
    resolve_with<0>(resolver, rows, pixels);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(resolve_keys);

void Resolver::resolve(const KeyRows& rows, const Extent& pixels) {
  HWY_DYNAMIC_DISPATCH(resolve_keys)(*this, rows, pixels);
}

void Resolver::flush(Fragments& queue) {
  if (queue.count == 0) return;
  shade(context, queue, shades);
  accumulate(queue, shades, canvas);
  queue.count = 0;
}

}  // namespace epipole::cpu
#endif
