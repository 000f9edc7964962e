#include "render/cpu/spans.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/spans.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Plain pointers, which the compiler keeps in registers across the vector stores.
struct SpanFields {
  std::int32_t* first;
  std::int32_t* length;
  float* nearness;
  float* step;
  TriangleId* ids;
  float* next_nearness;
};

HWY_INLINE SpanFields fields_of(Spans& spans) {
  return {spans.first.data(), spans.length.data(), spans.nearness.data(),
          spans.step.data(),  spans.ids.data(),    spans.next_nearness.data()};
}

HWY_INLINE std::size_t keep_wanted(const SpanFields& spans, std::size_t count,
                                   std::span<const Extent> wanted) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Ints first = load(spans.first + i);
    const Ints length = load(spans.length + i);
    Mask keep = hn::FirstN(df, 0);
    for (const Extent& columns : wanted) {
      keep = hn::Or(keep, hn::And(less(first, splat(columns.end)),
                                  less(splat(columns.first), first + length)));
    }
    keep = hn::And(keep, hn::FirstN(df, std::min(lanes, count - i)));
    append(first, keep, spans.first + kept);
    append(length, keep, spans.length + kept);
    append(load(spans.nearness + i), keep, spans.nearness + kept);
    append(load(spans.step + i), keep, spans.step + kept);
    append(load(spans.ids + i), keep, spans.ids + kept);
    kept += hn::CountTrue(df, keep);
  }
  return kept;
}

Extent find_spans(const Segments& segments, float shift, int width, std::span<const Extent> wanted,
                  Spans& spans) {
  const std::size_t segment_count = segments.count;
  spans.first.reserve(segment_count);
  spans.length.reserve(segment_count);
  spans.nearness.reserve(segment_count);
  spans.step.reserve(segment_count);
  spans.ids.reserve(segment_count);
  spans.next_nearness.reserve(segment_count);
  const SpanFields out = fields_of(spans);

  const Floats columns = splat(static_cast<float>(width));
  Floats leftmost = columns;
  Floats rightmost = hn::Zero(df);
  std::size_t count = 0;
  for (std::size_t i = 0; i < segment_count; i += lanes) {
    const Floats left =
        hn::MulAdd(splat(shift), load(&segments.left.parallax[i]), load(&segments.left.x[i]));
    const Floats right =
        hn::MulAdd(splat(shift), load(&segments.right.parallax[i]), load(&segments.right.x[i]));
    const Floats first = first_sample(left, columns);
    const Floats end = first_sample(right, columns);
    const Mask covers = hn::And(first < end, hn::FirstN(df, std::min(lanes, segment_count - i)));
    leftmost = hn::Min(leftmost, hn::IfThenElse(covers, first, columns));
    rightmost = hn::Max(rightmost, hn::IfThenElseZero(covers, end));

    const Floats left_nearness = load(&segments.left.nearness[i]);
    const Floats step = (load(&segments.right.nearness[i]) - left_nearness) / (right - left);
    append(to_ints(first), covers, out.first + count);
    append(to_ints(end - first), covers, out.length + count);
    append(hn::MulAdd(first - left, step, left_nearness), covers, out.nearness + count);
    append(step, covers, out.step + count);
    append(load(&segments.ids[i]), covers, out.ids + count);
    count += hn::CountTrue(df, covers);
  }
  if (!wanted.empty()) count = keep_wanted(out, count, wanted);
  spans.count = count;
  if (count == 0) return {};
  return {static_cast<int>(hn::GetLane(hn::MinOfLanes(df, leftmost))),
          static_cast<int>(hn::GetLane(hn::MaxOfLanes(df, rightmost)))};
}

// Drops the spans that have only `done` samples. A sample's nearness is always reckoned from its
// span's start, so that it does not depend on which other spans there are.
HWY_INLINE std::size_t advance(const SpanFields& spans, std::size_t count, int done) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Ints length = load(spans.length + i);
    const Mask longer =
        hn::And(less(splat(done), length), hn::FirstN(df, std::min(lanes, count - i)));
    const Floats step = load(spans.step + i);
    const Floats nearness = load(spans.nearness + i);
    append(load(spans.first + i), longer, spans.first + kept);
    append(length, longer, spans.length + kept);
    append(nearness, longer, spans.nearness + kept);
    append(hn::MulAdd(splat(static_cast<float>(done)), step, nearness), longer,
           spans.next_nearness + kept);
    append(step, longer, spans.step + kept);
    append(load(spans.ids + i), longer, spans.ids + kept);
    kept += hn::CountTrue(df, longer);
  }
  return kept;
}

// Lanes run along the row. Aligned blocks let a load take its data from the store before it.
HWY_INLINE void fill_long(int first, int done, int length, float nearness, float step,
                          TriangleId id, Key* keys) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  for (int k = done; k < length; ++k) {
    keys[first + k] =
        std::max(keys[first + k], make_key(nearness + static_cast<float>(k) * step, id));
  }
#else
  constexpr int block = lane_count / 2;
  const hn::Repartition<double, FloatTag> dd;
  int x = (first + done) & -block;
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

void fill_spans(Spans& spans, Key* keys) {
  const SpanFields in = fields_of(spans);
  std::size_t count = spans.count;
  // Dense meshes give mostly spans of a sample or two, for which vectors along the row would be
  // nearly empty. Their first samples are peeled off for as long as that ends many of them.
  int done = 0;
  for (bool worth_peeling = count >= lanes; worth_peeling;) {
    const float* const nearness = done == 0 ? in.nearness : in.next_nearness;
    Key* const shifted = keys + done;
    for (std::size_t i = 0; i < count; ++i) {
      Key& key = shifted[in.first[i]];
      key = std::max(key, make_key(nearness[i], in.ids[i]));
    }
    const std::size_t kept = advance(in, count, ++done);
    worth_peeling = kept >= lanes && kept * 3 < count * 2;
    count = kept;
  }
  for (std::size_t i = 0; i < count; ++i) {
    fill_long(in.first[i], done, in.length[i], in.nearness[i], in.step[i], in.ids[i], keys);
  }
  spans.count = 0;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(find_spans);
HWY_EXPORT(fill_spans);

Extent find_spans(const Segments& segments, float shift, int width, std::span<const Extent> wanted,
                  Spans& spans) {
  return HWY_DYNAMIC_DISPATCH(find_spans)(segments, shift, width, wanted, spans);
}

void fill_spans(Spans& spans, Key* keys) { HWY_DYNAMIC_DISPATCH(fill_spans)(spans, keys); }

}  // namespace epipole::cpu
#endif
