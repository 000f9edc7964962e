#pragma once

#include <vector>

#include "cues/names.h"

namespace epipole::cues {

/// An item is a method that may go into the knapsack.
struct Item {
  std::size_t index = 0;  ///< This is the item's bit in the result.
  double profit = 0;
  double cost = 0;
};

/// A load is a set of items, with their total profit and cost.
struct Load {
  MethodSet items;
  double profit = 0;
  double cost = 0;
};

/// Returns the cheapest load with the most profit within `capacity`, with at most one item from
/// each group. This is Eq. 3.13 over only the costs at which the profit rises, so it is exact for
/// real numbers. Neither costs nor the capacity may be negative.
Load pack_knapsack(const std::vector<std::vector<Item>>& groups, double capacity);

}  // namespace epipole::cues
