// This kernel fills the groups of narrow segments that group_by_width() makes. They stay within the
// row and have a known greatest width, so they need no clamping and no branch that depends on the
// view.
//
// Each group must end at a whole vector. Up to 16 keys past a span's end are rewritten with their
// own values, so the keys must be padded and belong to one thread.
#if defined(EPIPOLE_NARROW_SPANS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_NARROW_SPANS_INL_H
#undef EPIPOLE_NARROW_SPANS_INL_H
#else
#define EPIPOLE_NARROW_SPANS_INL_H
#endif

#include <utility>

#include "render/cpu/raster/sample_list-inl.h"
#include "render/cpu/raster/segments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Fills the segments of at most one sample, which come first and make up most of a dense mesh.
HWY_NOINLINE void fill_thin(const Segments& segments, std::size_t end, std::span<ViewShift> views,
                            Key* keys) {
  const SegmentReader reader(segments);
  SampleList::Room room;
  SampleList samples(room, keys);
  for (ViewShift& view : views) {
    const Floats shift = splat(view.shift);
    const Ints unbias = splat(view.first_key) - bits_of(splat(rounding_bias));
    Floats leftmost = splat(static_cast<float>(view.width));
    Floats rightmost = hn::Zero(df);
    for (std::size_t i = 0; i < end; samples.make_room()) {
      for (const std::size_t stop = std::min(end, i + samples.room()); i < stop; i += lanes) {
        const auto [left, right] = reader.ends(shift, i);
        const Floats first = hn::Ceil(left);
        samples.add(bits_of(first + splat(rounding_bias)) + unbias,
                    reader.nearness(first - left, reader.step(left, right, i), i), reader.ids(i),
                    first < right);
        leftmost = hn::Min(leftmost, first);
        rightmost = hn::Max(rightmost, right);
      }
    }
    view.covered.add(extent_of(leftmost, hn::Ceil(rightmost)));
  }
  samples.apply();
}

/// Holds what a vector of segments covers in one view. A span may be empty.
struct ShortSpans {
  alignas(sizeof(Floats)) std::array<std::int32_t, lanes> first;
  /// Each span is this many samples shorter than its group allows.
  std::array<std::int32_t, lanes> spare;
  std::array<float, lanes> nearness;
  std::array<float, lanes> step;
  std::array<float, lanes> id_bits;

  /// Returns the keys of the span in `lane`, from its sample `k` on.
  template <class Tag>
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> keys(Tag tag, std::size_t lane, std::size_t k) const {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(tag, std::bit_cast<hn::TFromD<Tag>>(
                            make_key(nearness[lane] + static_cast<float>(k) * step[lane],
                                     std::bit_cast<TriangleId>(id_bits[lane]))));
#else
    alignas(64) static constexpr auto twice = [] {
      std::array<float, std::size_t{2} * narrow_widths.back()> table{};
      for (std::size_t i = 0; i < table.size(); ++i) table[i] = static_cast<float>(i >> 1U);
      return table;
    }();
    const hn::Repartition<float, Tag> halves;
    const auto near = hn::MulAdd(hn::Load(halves, &twice[2 * k]), hn::Set(halves, step[lane]),
                                 hn::Set(halves, nearness[lane]));
    return hn::BitCast(tag, hn::OddEven(near, hn::Set(halves, id_bits[lane])));
#endif
  }
};

/// Raises the keys of the spans. The outer loop is over lanes, because neighbours in a vector
/// mostly lie side by side, and a load stalls if it partly overlaps a recent store.
template <int Width>
HWY_INLINE void fill_all(std::span<const ShortSpans> found, Key* keys) {
  for (std::size_t lane = 0; lane < lanes; ++lane) {
#pragma GCC unroll 2
    for (const ShortSpans& spans : found) {
      raise_keys<Width>(
          spans.spare[lane],
          keys + spans.first[lane], [&](auto tag, std::size_t k) __attribute__((always_inline)) {
            return spans.keys(tag, lane, k);
          });
    }
  }
}

/// Fills the segments from `start` up to `end`, with lanes along the row.
template <int Width>
HWY_NOINLINE void fill_short(const Segments& segments, std::size_t start, std::size_t end,
                             std::span<ViewShift> views, Key* keys) {
  const SegmentReader reader(segments);
  std::array<ShortSpans, 256 / lanes> found;
  std::size_t count = 0;
  for (ViewShift& view : views) {
    const Floats shift = splat(view.shift);
    Floats leftmost = splat(static_cast<float>(view.width));
    Floats rightmost = hn::Zero(df);
    for (std::size_t i = start; i < end; i += lanes) {
      const auto [left, right] = reader.ends(shift, i);
      const Floats first = hn::Ceil(left);
      const Floats last = hn::Ceil(right);
      const Floats step = reader.step(left, right, i);
      ShortSpans& spans = found[count++];
      store(rounded(first) + splat(view.first_key), spans.first.data());
      store(rounded(hn::Min(first - last, hn::Zero(df))) + splat(Width), spans.spare.data());
      store(reader.nearness(first - left, step, i), spans.nearness.data());
      store(step, spans.step.data());
      store(from_bits(reader.ids(i)), spans.id_bits.data());
      leftmost = hn::Min(leftmost, first);
      rightmost = hn::Max(rightmost, last);
      if (count == found.size()) fill_all<Width>({found.data(), std::exchange(count, 0)}, keys);
    }
    view.covered.add(extent_of(leftmost, rightmost));
  }
  fill_all<Width>({found.data(), count}, keys);
}

template <std::size_t Group = narrow_widths.size() - 1>
HWY_INLINE void fill_narrow(const Segments& segments, std::span<ViewShift> views, Key* keys) {
  const std::size_t end = segments.narrow_ends[Group];
  if constexpr (Group == 0) {
    if (end > 0) fill_thin(segments, end, views, keys);
  } else {
    fill_narrow<Group - 1>(segments, views, keys);
    if (const std::size_t start = segments.narrow_ends[Group - 1]; start < end)
      fill_short<narrow_widths[Group]>(segments, start, end, views, keys);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
