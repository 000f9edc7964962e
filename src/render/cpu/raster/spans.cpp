// This kernel decides visibility. It shifts a row's segments into each view, where each covers the
// samples with ceil(left) <= x < ceil(right), and keeps the largest key at each sample. Short spans
// are listed sample by sample, and long ones are filled with lanes along the row.
//
// The order of the segments does not matter. Keys are rewritten in whole vectors, so they must be
// aligned and padded, and belong to one thread.

#include "render/cpu/raster/spans.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/spans.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/narrow_spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Holds what a vector of segments covers in one view.
struct SpanVector {
  Mask any_sample;
  Ints first;
  Ints length;
  Floats nearness;
  Floats step;
  Ints ids;
};

// Calls visit(cover) for each vector of the segments from `start` on. Returns the covered extent.
template <class Visit>
HWY_INLINE Extent for_each_cover(const Segments& segments, std::size_t start, const ViewShift view,
                                 int first_key, Visit visit) {
  const SegmentReader reader(segments);
  const Floats columns = splat(static_cast<float>(view.width));
  Floats leftmost = columns;
  Floats rightmost = hn::Zero(df);
  // Several vectors are found before any is visited, so that branches do not wait on the divisions.
  std::array<SpanVector, 16> found;
  for (std::size_t i = start, count = segments.count; i < count;) {
    SpanVector* cover = found.data();
    for (const std::size_t stop = std::min(count, i + found.size() * lanes); i < stop; i += lanes) {
      const auto [left, right] = reader.ends(splat(view.shift), i);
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
      cover->any_sample = covers;
      cover->first = rounded(first) + splat(first_key);
      cover->length = rounded(end - first);
      cover->step = reader.step(left, right, i);
      cover->nearness = reader.nearness(first - left, cover->step, i);
      cover++->ids = reader.ids(i);
    }
    for (const SpanVector* next = found.data(); next != cover; ++next) visit(*next);
  }
  return extent_of(leftmost, rightmost);
}

HWY_INLINE void append_spans(const SpanVector& cover, Mask chosen, Spans& spans) {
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
      segments, 0, view, 0, [&](const SpanVector& cover) __attribute__((always_inline)) {
        append_spans(cover, cover.any_sample, spans);
      }));
}

// Fills one long span, with lanes along the row. Aligned blocks let a load take its data from the
// store before it.
HWY_INLINE void fill_long(int first, int length, float nearness, float step, TriangleId id,
                          Key* keys) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  for (int k = 0; k < length; ++k) {
    keys[first + k] =
        std::max(keys[first + k], make_key(nearness + static_cast<float>(k) * step, id));
  }
#else
  const hn::Repartition<double, FloatTag> dd;
  const auto raise_half = [&](Floats made, Key * at) __attribute__((always_inline)) {
    auto* const old = reinterpret_cast<double*>(at);
    hn::Store(hn::Max(hn::BitCast(dd, made), hn::Load(dd, old)), dd, old);
  };
  // Interleaving stays within 128 bits, so the lanes start in the order that it undoes.
  const Ints lane = hn::Iota(di, 0);
  const Ints order = (hn::ShiftRight<1>(lane) & splat(~1)) + (lane & splat(1)) +
                     (lane & splat(2)) * splat(lane_count / 4);
  int x = first & -lane_count;
  Floats along = to_floats(order + splat(x - first));
  for (; x < first + length; x += lane_count, along = along + splat(float{lane_count})) {
    const Mask inside = hn::And(along >= hn::Zero(df), along < splat(static_cast<float>(length)));
    const Floats near = hn::IfThenElseZero(inside, hn::MulAdd(along, splat(step), splat(nearness)));
    const Floats ids = hn::IfThenElseZero(inside, from_bits(splat(id)));
    raise_half(hn::InterleaveLower(df, ids, near), keys + x);
    raise_half(hn::InterleaveUpper(df, ids, near), keys + x + lane_count / 2);
  }
#endif
}

void fill_spans(const Segments& segments, std::span<ViewShift> views, Spans& spans, Key* keys) {
  // Filling a narrow span is quicker than testing it against the wanted extents.
  const std::size_t narrow = segments.narrow_ends.back();
  if (narrow > 0) fill_narrow(segments, views, keys);
  if (narrow == segments.count) return;
  spans.clear(segments.count);
  SampleList::Room room;
  SampleList samples(room, keys);
  const auto list = [&](const SpanVector& cover) __attribute__((always_inline)) {
    const Mask is_long =
        hn::And(cover.any_sample, less(splat(SampleList::longest_span), cover.length));
    if (any(is_long)) append_spans(cover, is_long, spans);
    Mask left = hn::AndNot(is_long, cover.any_sample);
    Ints along = splat(0);
    Floats nearness = cover.nearness;
    for (;;) {
      samples.add(cover.first + along, nearness, cover.ids, left);
      along = along + splat(1);
      left = hn::And(left, less(along, cover.length));
      if (!any(left)) break;
      nearness = hn::MulAdd(to_floats(along), cover.step, cover.nearness);
    }
    samples.make_room();
  };
  for (ViewShift& view : views) {
    view.covered.add(for_each_cover(segments, narrow, view, view.first_key, list));
    for (std::size_t i = 0; i < spans.count; ++i)
      fill_long(spans.first[i], spans.length[i], spans.nearness[i], spans.step[i], spans.ids[i],
                keys);
    spans.count = 0;
  }
  samples.apply();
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
