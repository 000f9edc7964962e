// This kernel fills dots. It places a batch of them with one dot in each lane, and then raises each
// dot's keys with one masked maximum.
//
// It reads whole vectors past the end of a list, and rewrites up to four keys past the end of a row
// with their own values. Both must be padded, and no other thread may use the keys.

#include "render/cpu/raster/dots.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/dots.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/sample_list-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

template <int Width>
HWY_NOINLINE void fill_list(const Dots::List& dots, ViewShift& view, Key* keys) {
  constexpr std::size_t batch = 256;
  alignas(64) std::array<std::int32_t, batch> firsts;
  alignas(64) std::array<std::int32_t, batch> spares;
  const Floats shift = splat(view.shift);
  const Floats columns = splat(static_cast<float>(view.width));
  Floats leftmost = columns;
  Floats rightmost = hn::Zero(df);
  Key* const row = keys + view.first_key;
  for (std::size_t done = 0; done < dots.count; done += batch) {
    const std::size_t count = std::min(batch, dots.count - done);
    const float* const lefts = &dots.left[done];
    const float* const rights = &dots.right[done];
    const float* const parallaxes = &dots.parallax[done];
    for (std::size_t i = 0; i < count; i += lanes) {
      const Floats parallax = load(parallaxes + i);
      const Floats first = first_sample(hn::MulAdd(shift, parallax, load(lefts + i)), columns);
      const Floats end = first_sample(hn::MulAdd(shift, parallax, load(rights + i)), columns);
      store(rounded(first), &firsts[i]);
      // Rounding may add a sample.
      store(hn::Max(splat(Width) - rounded(end - first), splat(0)), &spares[i]);
      const Mask real = hn::FirstN(df, count - i);
      leftmost = hn::Min(leftmost, hn::IfThenElse(real, first, columns));
      rightmost = hn::Max(rightmost, hn::IfThenElseZero(real, end));
    }
    const Key* const own = &dots.keys[done];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      raise_keys<Width>(
          spares[i], row + firsts[i], [&](auto tag, std::size_t) __attribute__((always_inline)) {
            return hn::Set(tag, reinterpret_cast<const hn::TFromD<decltype(tag)>&>(own[i]));
          });
    }
  }
  view.covered.add(extent_of(leftmost, rightmost));
}

void fill_dots(const std::array<Dots::List, 3>& lists, std::span<ViewShift> views, Key* keys) {
  for (ViewShift& view : views) {
    if (lists[0].count > 0) fill_list<1>(lists[0], view, keys);
    if (lists[1].count > 0) fill_list<2>(lists[1], view, keys);
    if (lists[2].count > 0) fill_list<4>(lists[2], view, keys);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(fill_dots);

void Dots::fill(std::span<ViewShift> views, Key* keys) const {
  HWY_DYNAMIC_DISPATCH(fill_dots)(lists_, views, keys);
}

}  // namespace epipole::cpu
#endif
