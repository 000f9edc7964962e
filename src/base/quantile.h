#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace epipole {

/// Returns the value that the fraction `part` of the values lies below. There must be at least one.
template <class Value>
Value quantile(std::vector<Value> values, double part) {
  const auto at = values.begin() + std::lround(part * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace epipole
