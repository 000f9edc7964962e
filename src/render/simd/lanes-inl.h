// This file gives short names to Highway's vectors, and holds the loads and stores that the kernels
// share. Like every -inl.h, it is compiled once for each SIMD target.
//
// Loads and stores need no alignment, but always touch a whole vector, so arrays must be padded.
#if defined(EPIPOLE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_LANES_INL_H
#undef EPIPOLE_LANES_INL_H
#else
#define EPIPOLE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>

#include "render/simd/buffer.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::Rebind<std::int32_t, FloatTag>;
using UintTag = hn::Rebind<std::uint32_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr FloatTag df;
inline constexpr IntTag di;
inline constexpr UintTag du;
inline constexpr std::size_t lanes = hn::MaxLanes(df);
inline constexpr int lane_count = static_cast<int>(lanes);

HWY_INLINE Floats splat(float value) { return hn::Set(df, value); }
HWY_INLINE Ints splat(std::int32_t value) { return hn::Set(di, value); }
/// Returns first, first + 1 and so on. Highway's Iota builds its lanes in memory one by one, unless
/// it starts from a constant.
HWY_INLINE Ints counting_from(int first) { return hn::Iota(di, 0) + splat(first); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(df, from); }
HWY_INLINE Ints load(const std::int32_t* from) { return hn::LoadU(di, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, df, to); }
HWY_INLINE void store(Ints values, std::int32_t* to) { hn::StoreU(values, di, to); }
HWY_INLINE Floats to_floats(Ints values) { return hn::ConvertTo(df, values); }
HWY_INLINE Ints bits_of(Floats values) { return hn::BitCast(di, values); }
HWY_INLINE Floats from_bits(Ints values) { return hn::BitCast(df, values); }
/// Adding this to a number within 4 million of 0 leaves no bits for a fraction, and so rounds it.
inline constexpr float rounding_bias = 0x1.8p23F;
/// Rounds to the nearest integer. The values must lie within 4 million of 0.
HWY_INLINE Ints rounded(Floats values) {
  return bits_of(values + splat(rounding_bias)) - bits_of(splat(rounding_bias));
}

HWY_INLINE Mask equal(Ints a, Ints b) { return hn::RebindMask(df, a == b); }
HWY_INLINE Mask less(Ints a, Ints b) { return hn::RebindMask(df, a < b); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(df, mask); }
HWY_INLINE Ints choose(Mask mask, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(di, mask), yes, no);
}

/// NaN becomes `least` or stays NaN, depending on the target.
HWY_INLINE Floats clamp(Floats values, Floats least, Floats most) {
  return hn::Min(hn::Max(values, least), most);
}

/// Returns the first sample at or after `at`, clamped to between 0 and `count`.
HWY_INLINE Floats first_sample(Floats at, Floats count) {
  return hn::Ceil(clamp(at, hn::Zero(df), count));
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

/// Moves the chosen lanes to the front. The other lanes are unspecified.
HWY_INLINE Floats compressed(Floats values, Mask chosen) {
  // Highway's form zeroes the rest, for which AMD's cores wait on the register's old value.
  return {_mm512_mask_compress_ps(values.raw, chosen.raw, values.raw)};
}

/// Undoes compressed(). The other lanes are zero.
HWY_INLINE Floats expanded(Floats values, Mask chosen) {
  return {_mm512_maskz_expand_ps(chosen.raw, values.raw)};
}

/// Returns the numbers of the chosen lanes, followed by unspecified values.
HWY_INLINE Ints lanes_in(Mask chosen) {
  return bits_of(compressed(from_bits(hn::Iota(di, 0)), chosen));
}

#else

/// This table lists the chosen lanes for each mask. Highway 1.0's own table is a local variable,
/// which GCC copies on every call.
alignas(32) inline constexpr auto chosen_lanes = [] {
  std::array<std::array<std::int32_t, lanes>, 1U << lanes> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (int lane = 0, count = 0; lane < lane_count; ++lane) {
      if ((bits >> lane & 1U) != 0) table[bits][count++] = lane;
    }
  }
  return table;
}();

/// This table counts, for each mask, the chosen lanes before each lane.
alignas(32) inline constexpr auto lane_ranks = [] {
  std::array<std::array<std::int32_t, lanes>, 1U << lanes> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (std::size_t lane = 0; lane < lanes; ++lane)
      table[bits][lane] = std::popcount(bits & ((1U << lane) - 1));
  }
  return table;
}();

HWY_INLINE std::size_t bits_in(Mask mask) {
  std::array<std::uint8_t, 8> bits;
  hn::StoreMaskBits(df, mask, bits.data());
  return bits[0];
}

HWY_INLINE Ints lanes_in(Mask chosen) { return load(chosen_lanes[bits_in(chosen)].data()); }

HWY_INLINE Floats expanded(Floats values, Mask chosen) {
  const Ints ranks = load(lane_ranks[bits_in(chosen)].data());
  return hn::IfThenElseZero(chosen, hn::TableLookupLanes(values, hn::IndicesFromVec(df, ranks)));
}

HWY_INLINE Floats compressed(Floats values, Mask chosen) {
  return hn::TableLookupLanes(values, hn::IndicesFromVec(df, lanes_in(chosen)));
}

#endif

HWY_INLINE Ints compressed(Ints values, Mask chosen) {
  return bits_of(compressed(from_bits(values), chosen));
}

/// Stores the chosen lanes without gaps, and may overwrite a whole vector's worth.
template <class Vector, class Value>
HWY_INLINE void append(Vector values, Mask chosen, Value* to) {
  store(compressed(values, chosen), to);
}

/// Returns `value`, but hides from the compiler that a loop does not write to it. Its vectors are
/// then read where they lie, and not copied to the stack for want of registers.
template <class Value>
HWY_INLINE const Value& in_memory(const Value& value) {
  const Value* address = &value;
  asm("" : "+r"(address) : : "memory");
  return *address;
}

/// Holds a record of four 32-bit fields in each lane.
struct Fields {
  Floats x;
  Floats y;
  Floats z;
  Floats w;
};

/// Holds one index for each lane. Reading them back from memory is far faster than extracting them.
struct Indices {
  alignas(64) std::array<std::uint32_t, lanes> values;

  HWY_INLINE void set(Ints indices) {
    hn::Store(hn::BitCast(du, indices), du, values.data());
    asm("" : "+m"(values));
  }
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Fields load_halves(const void* first, const void* second) {
  std::array<float, 4> fields{};
  hwy::CopyBytes<8>(static_cast<const char*>(first), fields.data());
  hwy::CopyBytes<8>(static_cast<const char*>(second), &fields[2]);
  return {splat(fields[0]), splat(fields[1]), splat(fields[2]), splat(fields[3])};
}

HWY_INLINE Fields load_record(const void* from) {
  return load_halves(from, static_cast<const char*>(from) + 8);
}

template <class Load>
HWY_INLINE Fields load_untransposed(const Load& record_of_lane) {
  return record_of_lane(0);
}

HWY_INLINE Fields transposed(const Fields& records) { return records; }

#else

using RecordTag = hn::Full128<float>;

HWY_INLINE hn::Vec<RecordTag> load_record(const void* from) {
  return hn::LoadU(RecordTag{}, static_cast<const float*>(from));
}

HWY_INLINE hn::Vec<RecordTag> load_halves(const void* first, const void* second) {
  const hn::Full64<double> half;
  return hn::BitCast(RecordTag{}, hn::Combine(hn::Full128<double>{},
                                              hn::LoadU(half, static_cast<const double*>(second)),
                                              hn::LoadU(half, static_cast<const double*>(first))));
}

// Loads the records of lanes First, First + 4 and so on, one into each 128-bit block.
template <std::size_t First, class Tag, class Load>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Load& record_of_lane) {
  constexpr std::size_t count = hn::MaxLanes(Tag{});
  if constexpr (count == 4) {
    return record_of_lane(First);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks<First + count / 2>(half, record_of_lane),
                       load_blocks<First>(half, record_of_lane));
  }
}

template <class Load>
HWY_INLINE Fields load_untransposed(const Load& record_of_lane) {
  return {load_blocks<0>(df, record_of_lane), load_blocks<1>(df, record_of_lane),
          load_blocks<2>(df, record_of_lane), load_blocks<3>(df, record_of_lane)};
}

HWY_INLINE Fields transposed(const Fields& records) {
  const auto& [a, b, c, d] = records;
  const Floats xy_ac = hn::InterleaveLower(df, a, c);
  const Floats xy_bd = hn::InterleaveLower(df, b, d);
  const Floats zw_ac = hn::InterleaveUpper(df, a, c);
  const Floats zw_bd = hn::InterleaveUpper(df, b, d);
  return {hn::InterleaveLower(df, xy_ac, xy_bd), hn::InterleaveUpper(df, xy_ac, xy_bd),
          hn::InterleaveLower(df, zw_ac, zw_bd), hn::InterleaveUpper(df, zw_ac, zw_bd)};
}

#endif

/// Loads 16 bytes for each lane and transposes them, which is much faster than four gathers.
template <class Address>
HWY_INLINE Fields load_records(const Address& address_of_lane) {
  return transposed(
      load_untransposed([&](std::size_t lane) { return load_record(address_of_lane(lane)); }));
}

/// Loads the records that lie at `offsets` bytes from `base`.
HWY_INLINE Fields load_records(const void* base, const Indices& offsets) {
  return load_records(
      [&](std::size_t lane) { return static_cast<const char*>(base) + offsets.values[lane]; });
}

/// Returns for each lane the record at its offset in bytes, plus `along` times the record after
/// that.
HWY_INLINE Fields load_along(const void* base, const std::int32_t* offsets, Floats along) {
  const auto records_at = [&](std::size_t skip) __attribute__((always_inline)) {
    return load_untransposed([&](std::size_t lane) {
      return load_record(static_cast<const char*>(base) + skip +
                         static_cast<std::uint32_t>(offsets[lane]));
    });
  };
  const Fields start = records_at(0);
  const Fields step = records_at(16);
  const Fields parts = transposed({along, along, along, along});
  return transposed({hn::MulAdd(step.x, parts.x, start.x), hn::MulAdd(step.y, parts.y, start.y),
                     hn::MulAdd(step.z, parts.z, start.z), hn::MulAdd(step.w, parts.w, start.w)});
}

/// Returns each field's largest value among the records at one offset from several bases.
HWY_INLINE Fields largest_of_records(const std::array<const float*, 4>& bases,
                                     const Indices& offsets) {
  const auto records_at = [&](const void* base) __attribute__((always_inline)) {
    return load_untransposed([&](std::size_t lane) {
      return load_record(static_cast<const char*>(base) + offsets.values[lane]);
    });
  };
  const auto larger = [](const Fields& a, const Fields& b) __attribute__((always_inline)) {
    return Fields{hn::Max(a.x, b.x), hn::Max(a.y, b.y), hn::Max(a.z, b.z), hn::Max(a.w, b.w)};
  };
  return transposed(larger(larger(records_at(bases[0]), records_at(bases[1])),
                           larger(records_at(bases[2]), records_at(bases[3]))));
}

/// Loads for each lane two neighbours from `upper`, and the two below them from `lower`.
HWY_INLINE Fields load_quads(const std::uint32_t* upper, const std::uint32_t* lower,
                             const Indices& indices) {
  asm("" : "+r"(lower));  // A separate pointer saves an addition for each lane.
  return transposed(load_untransposed([&](std::size_t lane) {
    return load_halves(upper + indices.values[lane], lower + indices.values[lane]);
  }));
}

/// Stores two vectors, interleaved: `even` and `odd` by turns.
HWY_INLINE void store_pairs(Floats even, Floats odd, void* to) {
  auto* const floats = static_cast<float*>(to);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Highway 1.0 takes six shuffles for this, where two are enough.
  const Ints lane = hn::Iota(di, 0);
  const Ints lower = hn::ShiftRight<1>(lane) + hn::ShiftLeft<4>(lane & splat(1));
  store(Floats{_mm512_permutex2var_ps(even.raw, lower.raw, odd.raw)}, floats);
  store(Floats{_mm512_permutex2var_ps(even.raw, (lower + splat(8)).raw, odd.raw)}, floats + lanes);
#else
  hn::StoreInterleaved2(even, odd, df, floats);
#endif
}

HWY_INLINE void store_pairs(Ints even, Ints odd, void* to) {
  store_pairs(from_bits(even), from_bits(odd), to);
}

/// Loads two vectors from `from`, and splits them into the even and the odd values.
HWY_INLINE void load_pairs(const void* from, Floats& even, Floats& odd) {
  const Floats first = load(static_cast<const float*>(from));
  const Floats second = load(static_cast<const float*>(from) + lanes);
#if HWY_TARGET == HWY_SCALAR
  even = first;
  odd = second;
#else
  even = hn::ConcatEven(df, second, first);
  odd = hn::ConcatOdd(df, second, first);
#endif
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
