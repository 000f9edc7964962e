#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "base/geometry.h"

namespace epipole::study {

/// Gives seeded random numbers that are the same with every standard library. The standard
/// distributions are not.
class SeededRandom {
 public:
  SeededRandom(std::initializer_list<std::uint32_t> seeds) {
    std::seed_seq sequence(seeds);
    engine_.seed(sequence);
  }

  std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
  /// Returns a uniform number between the two ends, and never either end.
  double between(double low, double high) { return low + (high - low) * (bits() + 0.5) / 0x1p32; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(between(0, 1)));
    return radius * std::cos(between(0, 2 * pi));
  }
  /// Returns the numbers from 0 to count - 1 in a random order.
  std::vector<std::size_t> shuffled(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = 1; i < count; ++i) std::swap(order[i], order[bits() % (i + 1)]);
    return order;
  }

 private:
  std::mt19937 engine_;
};

}  // namespace epipole::study
