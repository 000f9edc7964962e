// These helpers read and write the lists of one block of samples, with one sample in each lane.
// Nearness is positive, so its bits have the same order as its value.
#if defined(EPIPOLE_LAYER_LISTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_LAYER_LISTS_INL_H
#undef EPIPOLE_LAYER_LISTS_INL_H
#else
#define EPIPOLE_LAYER_LISTS_INL_H
#endif

#include "render/cpu/resolve/layer_lists.h"
#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds the two halves of a key in each lane.
struct Keys {
  Ints nearness;
  Ints ids;

  static HWY_INLINE Keys none() { return {splat(0), splat(0)}; }

  [[nodiscard]] HWY_INLINE Mask exist() const { return less(splat(0), nearness); }
  [[nodiscard]] HWY_INLINE Mask before(const Keys& other) const {
    return hn::Or(less(other.nearness, nearness),
                  hn::And(equal(other.nearness, nearness), less(other.ids, ids)));
  }
};

HWY_INLINE Keys choose(Mask mask, const Keys& yes, const Keys& no) {
  return {choose(mask, yes.nearness, no.nearness), choose(mask, yes.ids, no.ids)};
}

HWY_INLINE Keys load_keys(const Key* keys) {
  Floats ids;
  Floats nearness;
  load_pairs(keys, ids, nearness);
  return {bits_of(nearness), bits_of(ids)};
}

HWY_INLINE Keys load_layer(const std::int32_t* values, std::size_t layer) {
  return {load(values + 2 * layer * lanes), load(values + (2 * layer + 1) * lanes)};
}

HWY_INLINE void store_layer(const Keys& keys, std::int32_t* values, std::size_t layer) {
  store(keys.nearness, values + 2 * layer * lanes);
  store(keys.ids, values + (2 * layer + 1) * lanes);
}

inline HWY_NOINLINE void grow(LayerLists::Block& block) {
  Buffer<std::int32_t> values;
  const std::size_t room = 2 * block.room + 8 * max_lanes;
  values.reserve(room);
  std::copy_n(block.values.data(), block.room, values.data());
  block.values = std::move(values);
  block.room = room;
}

/// Sorts keys into their lists. It starts at the back, so keys that come in order cost one step.
HWY_INLINE void insert(Keys keys, LayerLists::Block& block) {
  const std::size_t depth = block.depth;
  if (HWY_UNLIKELY(2 * (depth + 1) * lanes > block.room)) grow(block);
  std::int32_t* const values = block.values.data();
  std::size_t layer = depth;
  for (; layer > 0; --layer) {
    const Keys above = load_layer(values, layer - 1);
    const Mask passes = keys.before(above);
    if (!any(passes)) break;
    store_layer(choose(passes, above, keys), values, layer);
    keys = choose(passes, keys, above);
  }
  store_layer(keys, values, layer);
  block.depth = depth + (any(load_layer(values, depth).exist()) ? 1 : 0);
}

/// Sorts in the pending keys that lie in front of the opaque ones, and leaves none pending.
HWY_INLINE void sort_in_pending(const Key* opaque, LayerLists::Block& block) {
  const Keys pending = load_layer(block.pending.data(), 0);
  const Mask shows = hn::And(pending.exist(), pending.before(load_keys(opaque)));
  if (any(shows)) insert(choose(shows, pending, Keys::none()), block);
  store_layer(Keys::none(), block.pending.data(), 0);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
