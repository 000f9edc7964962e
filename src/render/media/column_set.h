#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace epipole::media {

/// Holds one bit for each column of a band.
class ColumnSet {
 public:
  /// `count` must be a multiple of 64. Windows may begin at any column.
  explicit ColumnSet(int count) : words_(count / 64 + 1) {}

  void clear() { std::ranges::fill(words_, 0); }
  [[nodiscard]] int word_count() const { return static_cast<int>(words_.size()) - 1; }
  std::uint64_t& word(int index) { return words_[index]; }

  /// Returns the bits of the 64 columns from `first` on.
  [[nodiscard]] std::uint64_t window(int first) const {
    const unsigned offset = first & 63;
    return words_[first >> 6] >> offset | words_[(first >> 6) + 1] << 1U << (63 - offset);
  }
  /// Sets those of the 64 columns from `first` on that `bits` names.
  void add(int first, std::uint64_t bits = 1) {
    const unsigned offset = first & 63;
    words_[first >> 6] |= bits << offset;
    words_[(first >> 6) + 1] |= bits >> 1U >> (63 - offset);
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// Returns a word whose lowest `count` bits are set. The count must be positive.
inline std::uint64_t low_bits(int count) { return ~std::uint64_t{0} >> (64 - std::min(count, 64)); }

/// Clears the lowest bit that is set, and returns its number.
inline int take_bit(std::uint64_t& bits) {
  const int number = std::countr_zero(bits);
  bits &= bits - 1;
  return number;
}

}  // namespace epipole::media
