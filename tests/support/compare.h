#pragma once

#include <cmath>

#include <algorithm>
#include "epipole/image.h"

namespace epipole::reference {

/// Over red, green and blue, in dB. Infinite for equal pictures, and 0 for two sizes.
inline double psnr(const Image& a, const Image& b) {
  if (a.size() != b.size()) return 0;
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba8 p = a.pixels()[i];
    const Rgba8 q = b.pixels()[i];
    for (const int difference : {p.r - q.r, p.g - q.g, p.b - q.b}) sum += difference * difference;
  }
  return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(a.pixels().size()) / sum);
}

/// The share of the pixels in which some channel differs by more than `steps`. The sizes are equal.
inline double share_differing(const Image& a, const Image& b, int steps) {
  double count = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba8 p = a.pixels()[i];
    const Rgba8 q = b.pixels()[i];
    if (std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) > steps) ++count;
  }
  return count / static_cast<double>(a.pixels().size());
}

}  // namespace epipole::reference
