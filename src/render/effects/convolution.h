#pragma once

#include <span>

namespace epipole {

/// Sets each of `sums` to the weighted sum of the rows' values in its column.
void convolve_rows(std::span<const float* const> rows, std::span<const float> weights,
                   std::span<float> sums);

}  // namespace epipole
