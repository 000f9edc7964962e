#include "render/cpu/spans.h"

#include <tuple>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/spans.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// What a vector of segments covers in one view. A sample's nearness is always reckoned from its
// span's start, so that it does not depend on which other spans there are.
struct Cover {
  Mask any_sample;
  Ints first;
  Ints length;
  Floats nearness;
  Floats step;
  Ints ids;
};

// Calls visit(cover) for each vector of segments.
template <class Visit>
HWY_INLINE Extent for_each_cover(const Segments& segments, const ViewShift view, int first_key,
                                 Visit visit) {
  // Plain pointers, which the compiler keeps in registers across the vector stores.
  const auto fields_of = [](const Segments::Ends& ends) {
    return std::tuple(ends.x.data(), ends.parallax.data(), ends.nearness.data());
  };
  const auto [left_x, left_parallax, left_nearness] = fields_of(segments.left);
  const auto [right_x, right_parallax, right_nearness] = fields_of(segments.right);
  const TriangleId* const ids = segments.ids.data();
  const Floats columns = splat(static_cast<float>(view.width));
  Floats leftmost = columns;
  Floats rightmost = hn::Zero(df);
  // Finding some before visiting any keeps the visits' branches from waiting on the divisions.
  std::array<Cover, 16> found;
  for (std::size_t i = 0, count = segments.count; i < count;) {
    Cover* cover = found.data();
    for (const std::size_t stop = std::min(count, i + found.size() * lanes); i < stop; i += lanes) {
      const Floats left = hn::MulAdd(splat(view.shift), load(left_parallax + i), load(left_x + i));
      const Floats right =
          hn::MulAdd(splat(view.shift), load(right_parallax + i), load(right_x + i));
      const Floats first = first_sample(left, columns);
      const Floats end = first_sample(right, columns);
      Mask covers = first < end;
      if (HWY_UNLIKELY(count - i < lanes)) covers = hn::And(covers, hn::FirstN(df, count - i));
      if (!view.wanted.empty()) {
        Mask touches = hn::FirstN(df, 0);
        for (const Extent& wanted : view.wanted) {
          touches = hn::Or(touches, hn::And(first < splat(static_cast<float>(wanted.end)),
                                            splat(static_cast<float>(wanted.first)) < end));
        }
        covers = hn::And(covers, touches);
        if (!any(covers)) continue;
      }
      leftmost = hn::Min(leftmost, hn::IfThenElse(covers, first, columns));
      rightmost = hn::Max(rightmost, hn::IfThenElseZero(covers, end));
      const Floats nearness = load(left_nearness + i);
      const Floats step = (load(right_nearness + i) - nearness) / (right - left);
      cover->any_sample = covers;
      cover->first = rounded(first) + splat(first_key);
      cover->length = rounded(end - first);
      cover->nearness = hn::MulAdd(first - left, step, nearness);
      cover->step = step;
      cover++->ids = load(ids + i);
    }
    for (const Cover* next = found.data(); next != cover; ++next) visit(*next);
  }
  const Extent extent{static_cast<int>(hn::GetLane(hn::MinOfLanes(df, leftmost))),
                      static_cast<int>(hn::GetLane(hn::MaxOfLanes(df, rightmost)))};
  return extent.empty() ? Extent{} : extent;
}

HWY_INLINE void append_spans(const Cover& cover, Mask chosen, Spans& spans) {
  const std::size_t at = spans.count;
  append(cover.first, chosen, &spans.first[at]);
  append(cover.length, chosen, &spans.length[at]);
  append(cover.nearness, chosen, &spans.nearness[at]);
  append(cover.step, chosen, &spans.step[at]);
  append(cover.ids, chosen, &spans.ids[at]);
  spans.count = at + hn::CountTrue(df, chosen);
}

void find_spans(const Segments& segments, ViewShift& view, Spans& spans) {
  spans.clear(segments.count);
  view.covered.add(for_each_cover(
      segments, view, 0, [&](const Cover& cover) __attribute__((always_inline)) {
        append_spans(cover, cover.any_sample, spans);
      }));
}

// Lanes run along the row. Aligned blocks let a load take its data from the store before it.
HWY_INLINE void fill_long(int first, int length, float nearness, float step, TriangleId id,
                          Key* keys) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  for (int k = 0; k < length; ++k) {
    keys[first + k] =
        std::max(keys[first + k], make_key(nearness + static_cast<float>(k) * step, id));
  }
#else
  constexpr int block = lane_count / 2;
  const hn::Repartition<double, FloatTag> dd;
  int x = first & -block;
  Floats along = to_floats(hn::ShiftRight<1>(hn::Iota(di, 0)) + splat(x - first));
  for (; x < first + length; x += block, along = along + splat(float{block})) {
    const Mask inside = hn::And(along >= hn::Zero(df), along < splat(static_cast<float>(length)));
    const Floats key =
        hn::OddEven(hn::MulAdd(along, splat(step), splat(nearness)), from_bits(splat(id)));
    auto* const old = reinterpret_cast<double*>(keys + x);
    hn::Store(hn::Max(hn::BitCast(dd, hn::IfThenElseZero(inside, key)), hn::Load(dd, old)), dd,
              old);
  }
#endif
}

// As doubles, as compilers turn the larger of two integers into a branch, which is hard to predict.
HWY_INLINE void raise(Key& key, const Key& other) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  key = std::max(key, other);
#else
  const hn::Full64<double> one;
  auto* const place = reinterpret_cast<double*>(&key);
  hn::StoreU(
      hn::Max(hn::LoadU(one, reinterpret_cast<const double*>(&other)), hn::LoadU(one, place)), one,
      place);
#endif
}

// Dense meshes give mostly spans of a few samples, for which vectors along the row would be nearly
// empty. Their samples are listed with lanes across spans, and applied one by one.
struct SampleList {
  static constexpr int longest_span = 8;
  static constexpr std::size_t batch = 512;
  template <class Value>
  using Field = std::array<Value, batch + (longest_span + 1) * lanes>;

  alignas(64) Field<std::int32_t> columns;
  Field<float> nearness;
  Field<TriangleId> ids;

  HWY_INLINE void apply(std::size_t count, Key* keys) const {
    alignas(64) Field<Key> made;
    for (std::size_t i = 0; i < count; i += lanes) {
      hn::StoreInterleaved2(from_bits(load(&ids[i])), load(&nearness[i]), df,
                            reinterpret_cast<float*>(&made[i]));
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) raise(keys[columns[i]], made[i]);
  }
};

void fill_spans(const Segments& segments, std::span<ViewShift> views, Spans& spans, Key* keys) {
  spans.clear(segments.count);
  SampleList samples;
  std::size_t count = 0;
  const auto list = [&](const Cover& cover) __attribute__((always_inline)) {
    const Mask is_long =
        hn::And(cover.any_sample, less(splat(SampleList::longest_span), cover.length));
    if (any(is_long)) append_spans(cover, is_long, spans);
    Mask left = hn::AndNot(is_long, cover.any_sample);
    Ints along = splat(0);
    Floats nearness = cover.nearness;
    for (;;) {
      append(cover.first + along, left, &samples.columns[count]);
      append(nearness, left, &samples.nearness[count]);
      append(cover.ids, left, &samples.ids[count]);
      count += hn::CountTrue(df, left);
      along = along + splat(1);
      left = hn::And(left, less(along, cover.length));
      if (!any(left)) break;
      nearness = hn::MulAdd(to_floats(along), cover.step, cover.nearness);
    }
    if (count >= SampleList::batch) samples.apply(std::exchange(count, 0), keys);
  };
  for (ViewShift& view : views) {
    view.covered.add(for_each_cover(segments, view, view.first_key, list));
    for (std::size_t i = 0; i < spans.count; ++i)
      fill_long(spans.first[i], spans.length[i], spans.nearness[i], spans.step[i], spans.ids[i],
                keys);
    spans.count = 0;
  }
  samples.apply(count, keys);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(find_spans);
HWY_EXPORT(fill_spans);

void find_spans(const Segments& segments, ViewShift& view, Spans& spans) {
  HWY_DYNAMIC_DISPATCH(find_spans)(segments, view, spans);
}

void fill_spans(const Segments& segments, std::span<ViewShift> views, Spans& spans, Key* keys) {
  HWY_DYNAMIC_DISPATCH(fill_spans)(segments, views, spans, keys);
}

}  // namespace epipole::cpu
#endif
