// These helpers raise the keys of spans that are too short to fill a vector. Raising takes a
// maximum, so the order of the spans does not matter. The keys must belong to one thread.
#if defined(EPIPOLE_SAMPLE_LIST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SAMPLE_LIST_INL_H
#undef EPIPOLE_SAMPLE_LIST_INL_H
#else
#define EPIPOLE_SAMPLE_LIST_INL_H
#endif

#include "render/cpu/raster/spans.h"
#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE Extent extent_of(Floats firsts, Floats ends) {
  const Extent extent{static_cast<int>(hn::GetLane(hn::MinOfLanes(df, firsts))),
                      static_cast<int>(hn::GetLane(hn::MaxOfLanes(df, ends)))};
  return extent.empty() ? Extent{} : extent;
}

// Raises `key` to at least `other`. It compares them as doubles, because compilers turn the maximum
// of two integers into a branch that is hard to predict.
HWY_INLINE void raise(Key& key, const Key& other) {
#if HWY_TARGET == HWY_SCALAR || !HWY_HAVE_FLOAT64
  key = std::max(key, other);
#else
  const hn::Full64<double> one;
  auto* const place = reinterpret_cast<double*>(&key);
  hn::StoreU(
      hn::Max(hn::LoadU(one, reinterpret_cast<const double*>(&other)), hn::LoadU(one, place)), one,
      place);
#endif
}

// Raises all but the last `spare` of `Width` keys, with no branch. make(tag, k) gives the new keys
// from k on. All `Width` keys are read and written.
template <int Width, class Make>
HWY_INLINE void raise_keys(int spare, Key* keys, Make make) {
  using Lane = std::conditional_t<HWY_HAVE_FLOAT64, double, Key>;
  const hn::CappedTag<Lane, Width> tag;
  alignas(64) static constexpr auto masks = [] {
    std::array<Key, std::size_t{2} * Width> table{};
    std::fill_n(table.begin(), Width, -1);
    return table;
  }();
  const auto* const mask = reinterpret_cast<const Lane*>(masks.data()) + spare;
  auto* const old = reinterpret_cast<Lane*>(keys);
  for (std::size_t k = 0; k < Width; k += hn::MaxLanes(tag)) {
    hn::StoreU(hn::Max(hn::And(make(tag, k), hn::LoadU(tag, mask + k)), hn::LoadU(tag, old + k)),
               tag, old + k);
  }
}

// Collects single samples, and raises their keys in batches. Dense meshes give mostly spans of a
// few samples, for which vectors along the row would be nearly empty. Their samples are listed with
// lanes across spans, and applied one by one.
class SampleList {
 public:
  // A span of more samples than this is filled with lanes along the row instead.
  static constexpr int longest_span = 8;

  // Holds the arrays. They are kept apart from the list, so that its counts can stay in registers.
  struct Room {
    static constexpr std::size_t batch = 512;
    template <class Value>
    using Field = std::array<Value, batch + (longest_span + 1) * lanes>;

    alignas(64) Field<Key> made;
    Field<std::int32_t> columns;
    Field<std::int32_t> chosen;
  };

  HWY_INLINE SampleList(Room& room, Key* keys) : room_(room), keys_(keys) {}

  HWY_INLINE void add(Ints columns, Floats nearness, Ints ids, Mask chosen) {
    if constexpr (packs_keys) {
      append(columns, chosen, &room_.columns[count_]);
      store_pairs(from_bits(compressed(ids, chosen)), compressed(nearness, chosen),
                  &room_.made[count_]);
    } else {
      store(columns, &room_.columns[size_]);
      store_pairs(from_bits(ids), nearness, &room_.made[size_]);
      store(lanes_in(chosen) + place_, &room_.chosen[count_]);
    }
    count_ += hn::CountTrue(df, chosen);
    size_ += lanes;
    place_ = place_ + splat(lane_count);
  }

  [[nodiscard]] HWY_INLINE std::size_t room() const { return Room::batch - size_; }

  // Applies the samples if the list is full, which leaves room for a vector of the longest spans.
  HWY_INLINE void make_room() {
    if (HWY_UNLIKELY(size_ >= Room::batch)) apply();
  }

  HWY_INLINE void apply() {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count_; ++i) {
      const std::size_t place = packs_keys ? i : room_.chosen[i];
      raise(keys_[room_.columns[place]], room_.made[place]);
    }
    count_ = size_ = 0;
    place_ = splat(0);
  }

 private:
  // Only AVX-512 packs lanes cheaply. Elsewhere every lane stores its key, and only the indices of
  // the chosen lanes are packed.
  static constexpr bool packs_keys = lanes == 16;

  Ints place_ = splat(0);
  Room& room_;
  Key* keys_;
  std::size_t size_ = 0;
  std::size_t count_ = 0;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
