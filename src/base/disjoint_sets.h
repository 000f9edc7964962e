#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace epipole {

/// Keeps the numbers below a count in sets that can be joined. At first each is in a set of its
/// own.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Returns the smallest member of the set that holds `member`.
  std::uint32_t root(std::size_t member) {
    auto at = static_cast<std::uint32_t>(member);
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }

  void join(std::size_t one, std::size_t other) {
    const std::uint32_t a = root(one);
    const std::uint32_t b = root(other);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace epipole
