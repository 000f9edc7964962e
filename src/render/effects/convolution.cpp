// This kernel sums weighted rows, with lanes along the row. It needs no alignment and touches
// nothing past the ends, because the last vectors overlap instead. So `sums` must not overlap the
// rows.

#include "render/effects/convolution.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/convolution.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epipole::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Works on eight sums at once, which keeps the multipliers busy.
template <class Tag>
HWY_INLINE void weigh_with(Tag tag, std::span<const float* const> rows,
                           std::span<const float> weights, std::span<float> sums) {
  constexpr std::size_t together = 8;
  const std::size_t step = hn::Lanes(tag);
  for (std::size_t first = 0; first < sums.size(); first += together * step) {
    std::array<std::size_t, together> at;
    std::array<hn::Vec<Tag>, together> sum;
    for (std::size_t i = 0; i < together; ++i) {
      at[i] = std::min(first + i * step, sums.size() - step);
      sum[i] = hn::Zero(tag);
    }
    for (std::size_t k = 0; k < rows.size(); ++k) {
      for (std::size_t i = 0; i < together; ++i)
        sum[i] = hn::MulAdd(hn::Set(tag, weights[k]), hn::LoadU(tag, rows[k] + at[i]), sum[i]);
    }
    for (std::size_t i = 0; i < together; ++i) hn::StoreU(sum[i], tag, &sums[at[i]]);
  }
}

void convolve_rows(std::span<const float* const> rows, std::span<const float> weights,
                   std::span<float> sums) {
  const hn::ScalableTag<float> widest;
  if (sums.size() >= hn::Lanes(widest)) {
    weigh_with(widest, rows, weights, sums);
  } else {
    weigh_with(hn::CappedTag<float, 1>(), rows, weights, sums);
  }
}

}  // namespace epipole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole {

HWY_EXPORT(convolve_rows);

void convolve_rows(std::span<const float* const> rows, std::span<const float> weights,
                   std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(convolve_rows)(rows, weights, sums);
}

}  // namespace epipole
#endif
