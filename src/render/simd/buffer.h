#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <new>

namespace epipole::cpu {

/// No SIMD target that we build has more floats in a vector.
inline constexpr std::size_t max_lanes = 16;

inline std::size_t whole_vectors(std::size_t count) {
  return (count + max_lanes - 1) / max_lanes * max_lanes;
}

/// Holds aligned scratch memory, with room for two whole vectors past its end. It only grows.
template <class Value>
class Buffer {
 public:
  /// Makes room for `count` values. Growing replaces the contents by zeros.
  void reserve(std::size_t count) {
    if (values_ && count <= capacity_) return;
    const std::size_t capacity = std::max(count, capacity_ + capacity_ / 2);
    auto values = hwy::AllocateAligned<Value>(capacity + 2 * max_lanes);
    if (!values) throw std::bad_alloc();
    std::fill_n(values.get(), capacity + 2 * max_lanes, Value{});
    values_ = std::move(values);
    capacity_ = capacity;
  }

  [[nodiscard]] Value* data() { return values_.get(); }
  [[nodiscard]] const Value* data() const { return values_.get(); }
  Value& operator[](std::size_t i) { return values_[i]; }
  const Value& operator[](std::size_t i) const { return values_[i]; }

 private:
  decltype(hwy::AllocateAligned<Value>(0)) values_;
  std::size_t capacity_ = 0;
};

}  // namespace epipole::cpu
