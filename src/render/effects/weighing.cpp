#include "render/effects/weighing.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/effects/weighing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epipole::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Returns the first column that no whole vector reaches.
template <class Tag>
HWY_INLINE std::size_t weigh_from(std::size_t x, Tag tag, std::span<const float* const> rows,
                                  std::span<const float> weights, std::span<float> sums) {
  for (; x + hn::Lanes(tag) <= sums.size(); x += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    for (std::size_t k = 0; k < rows.size(); ++k)
      sum = hn::MulAdd(hn::Set(tag, weights[k]), hn::LoadU(tag, rows[k] + x), sum);
    hn::StoreU(sum, tag, &sums[x]);
  }
  return x;
}

void weigh_rows(std::span<const float* const> rows, std::span<const float> weights,
                std::span<float> sums) {
  const std::size_t rest = weigh_from(0, hn::ScalableTag<float>(), rows, weights, sums);
  weigh_from(rest, hn::CappedTag<float, 1>(), rows, weights, sums);
}

}  // namespace epipole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole {

HWY_EXPORT(weigh_rows);

void weigh_rows(std::span<const float* const> rows, std::span<const float> weights,
                std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(weigh_rows)(rows, weights, sums);
}

}  // namespace epipole
#endif
