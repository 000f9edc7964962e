#include "cues/knapsack.h"

#include <algorithm>

namespace epipole::cues {

Load pack_knapsack(const std::vector<std::vector<Item>>& groups, double capacity) {
  // The loads are sorted by cost, and each is more profitable than the last.
  std::vector<Load> best{{}};
  std::vector<Load> next;
  for (const std::vector<Item>& group : groups) {
    next = best;
    for (const Item& item : group) {
      const std::ptrdiff_t sorted = std::ssize(next);
      for (const Load& load : best) {
        if (load.cost + item.cost > capacity) break;
        next.push_back({MethodSet(load.items).set(item.index), load.profit + item.profit,
                        load.cost + item.cost});
      }
      std::ranges::inplace_merge(next, next.begin() + sorted, {}, &Load::cost);
    }
    best.clear();
    for (const Load& load : next) {
      if (!best.empty() && load.profit <= best.back().profit) continue;
      if (!best.empty() && load.cost == best.back().cost) best.pop_back();
      best.push_back(load);
    }
  }
  return best.back();
}

}  // namespace epipole::cues
