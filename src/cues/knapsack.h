#pragma once

#include <vector>

#include "cues/names.h"

namespace epipole::cues {

struct Item {
  std::size_t index = 0;  ///< Its bit in the result.
  double profit = 0;
  double cost = 0;
};

struct Load {
  MethodSet items;
  double profit = 0;
  double cost = 0;
};

/// The most profit within `capacity`, with at most one item from each group, and the cheapest such
/// load. This is Eq. 3.13 over only the costs at which the profit rises, so it is exact for real
/// numbers. Neither costs nor the capacity are negative.
Load pack_knapsack(const std::vector<std::vector<Item>>& groups, double capacity);

}  // namespace epipole::cues
