// This kernel turns lists of layers into stacks, with one sample or one pixel in each lane.
// Appending may overwrite a vector past the last stack.
#if defined(EPIPOLE_STACKING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_STACKING_INL_H
#undef EPIPOLE_STACKING_INL_H
#else
#define EPIPOLE_STACKING_INL_H
#endif

#include "render/cpu/resolve/layer_lists-inl.h"
#include "render/cpu/resolve/layers.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Ends each list behind the layers that let too little light through for any of it to show.
HWY_NOINLINE void cut_hidden_layers(const ShadingContext& context, LayerLists::Block& block) {
  Floats light = splat(1.0F);
  for (std::size_t layer = 0; layer < block.depth; ++layer) {
    const Keys keys = choose(light < splat(LayerLists::least_light), Keys::none(),
                             load_layer(block.values.data(), layer));
    if (!any(keys.exist())) {
      block.depth = layer;
      return;
    }
    store_layer(keys, block.values.data(), layer);
    Indices triangles;
    triangles.set(hn::ShiftRight<id_shift>(keys.ids));
    std::array<float, lanes> through{};
    for (std::size_t lane = 0; lane < lanes; ++lane)
      through[lane] =
          context.stage->surfaces[context.band->triangles[triangles.values[lane]].surface()]
              .most_through;
    light = light * load(through.data());
  }
}

/// Moves the opaque keys behind a block's layers to the ends of their lists.
HWY_INLINE void close_lists(const Queues& queues, Key* keys, LayerLists::Block& block) {
  sort_in_pending(keys, block);
  if (block.depth == 0) return;
  const Mask is_layered = load_layer(block.values.data(), 0).exist();
  const Keys behind = load_keys(keys);
  if (any(hn::And(is_layered, behind.exist()))) {
    insert(choose(is_layered, behind, Keys::none()), block);
    const Keys left = choose(is_layered, Keys::none(), behind);
    store_pairs(left.ids, left.nearness, keys);
  }
  if (block.depth > Layers::few && Layers::may_cut(queues))
    cut_hidden_layers(queues.context, block);
}

/// Describes a vector of new stacks, as Layers::Stacks does.
struct StackPlaces {
  Floats x;
  Floats y;
  Floats weight;
  Ints place;
  Ints sample_set;
};

/// Appends the chosen lanes as stacks. keys_of(k) gives their layer k, for each k below `depth`.
template <class KeysOf>
HWY_INLINE void append_stacks(const StackPlaces& places, float slope, Mask chosen,
                              std::size_t depth, KeysOf keys_of, Layers::Stacks& stacks) {
  const std::size_t at = stacks.count;
  Ints depths = splat(0);
  for (std::size_t layer = 0; layer < depth; ++layer) {
    const Keys keys = keys_of(layer);
    depths = depths + choose(keys.exist(), splat(1), splat(0));
    append(from_bits(keys.nearness), chosen, &stacks.nearness[layer * stacks.stride + at]);
    append(keys.ids, chosen, &stacks.ids[layer * stacks.stride + at]);
  }
  append(depths, chosen, &stacks.depth[at]);
  append(places.x, chosen, &stacks.x[at]);
  append(places.y, chosen, &stacks.y[at]);
  append(places.weight, chosen, &stacks.weight[at]);
  append(places.place, chosen, &stacks.place[at]);
  append(places.sample_set, chosen, &stacks.sample_set[at]);
  store(splat(slope), &stacks.slope[at]);
  stacks.count = at + hn::CountTrue(df, chosen);
  stacks.deepest = std::max(stacks.deepest, depth);
}

/// Gives each sample of a block a stack of its own. The block begins at column `x` of its row.
HWY_INLINE void stack_samples(const KeyRows& rows, int side, int start, glm::ivec2 at,
                              const LayerLists::Block& block, Layers::Stacks& stacks) {
  const Floats x = to_floats(counting_from(at.x));
  const auto samples = static_cast<float>(side);
  const Ints pixels = rounded(hn::Floor((x + splat(0.5F)) * splat(1 / samples)));
  append_stacks(
      {x, splat(static_cast<float>(rows.y * side + at.y)), splat(1 / (samples * samples)),
       pixels + splat(start), splat(0)},
      rows.slope, load_layer(block.values.data(), 0).exist(), block.depth,
      [&](std::size_t layer) { return load_layer(block.values.data(), layer); }, stacks);
}

/// Splits two vectors of neighbouring samples into those of even and of odd columns.
HWY_INLINE std::array<Ints, 2> by_column(Ints left, Ints right) {
#if HWY_TARGET == HWY_SCALAR
  return {left, right};
#else
  return {hn::ConcatEven(di, right, left), hn::ConcatOdd(di, right, left)};
#endif
}

/// Stacks a vector of pixels of two by two samples. Each sample joins the first earlier one that
/// leads a stack and has matching layers.
class PixelStacker {
 public:
  /// The blocks are the two of the upper row of samples, and then those of the lower.
  HWY_INLINE PixelStacker(const std::array<LayerLists::Block*, 4>& blocks, std::size_t depth,
                          Buffer<std::int32_t>& room)
      : depth_(depth) {
    room.reserve(8 * depth * lanes);
    values_ = room.data();
    for (std::size_t row = 0; row < 4; row += 2) {
      const auto layer_of = [&](std::size_t block, std::size_t layer) {
        return layer < blocks[block]->depth ? load_layer(blocks[block]->values.data(), layer)
                                            : Keys::none();
      };
      for (std::size_t layer = 0; layer < depth; ++layer) {
        const Keys left = layer_of(row, layer);
        const Keys right = layer_of(row + 1, layer);
        const std::array nearness = by_column(left.nearness, right.nearness);
        const std::array ids = by_column(left.ids, right.ids);
        for (std::size_t k = 0; k < 2; ++k)
          store_layer({nearness[k], ids[k]}, values_, 4 * layer + row + k);
      }
      const std::array holes =
          by_column(load(blocks[row]->has_holes.data()), load(blocks[row + 1]->has_holes.data()));
      // A decal has edges within its triangles, so each of its samples is shaded separately.
      for (std::size_t k = 0; k < 2; ++k) may_join_[row + k] = equal(holes[k], splat(0));
    }
  }

  /// The pixels begin at column `x` of a view that begins at index `start` of the row buffer.
  HWY_INLINE void stack(const KeyRows& rows, int x, int start, glm::vec2 tolerance,
                        Layers::Stacks& stacks) const {
    std::array<Mask, 4> leads;
    for (std::size_t k = 0; k < 4; ++k) leads[k] = keys_of(k, 0).exist();
    for (std::size_t first = 0; first < 4; ++first) {
      if (!any(leads[first])) continue;
      std::array<Mask, 4> joins;
      Ints tallies = splat(SampleSet::of_sample(static_cast<int>(first), 2));
      for (std::size_t k = first + 1; k < 4; ++k) {
        joins[k] = alike(first, k, hn::And(leads[first], leads[k]), tolerance);
        leads[k] = hn::AndNot(joins[k], leads[k]);
        tallies = tallies +
                  choose(joins[k], splat(SampleSet::of_sample(static_cast<int>(k), 2)), splat(0));
      }
      const auto keys_of_stack = [&](std::size_t layer) {
        // The nearest sample gives the pixel its depth.
        Keys keys = keys_of(first, layer);
        for (std::size_t k = first + 1; k < 4; ++k)
          keys.nearness =
              choose(joins[k], hn::Max(keys.nearness, keys_of(k, layer).nearness), keys.nearness);
        return keys;
      };
      const Ints low = splat(SampleSet::count_mask);
      const Floats taken = to_floats(tallies & low);
      const Floats across = to_floats(hn::ShiftRight<SampleSet::bits>(tallies) & low) / taken;
      const Floats down = to_floats(hn::ShiftRight<2 * SampleSet::bits>(tallies) & low) / taken;
      const Ints pixels = counting_from(x);
      append_stacks(
          {to_floats(pixels + pixels) + across, down + splat(static_cast<float>(2 * rows.y)),
           taken * splat(0.25F), pixels + splat(start), tallies},
          rows.slope, leads[first], depth_, keys_of_stack, stacks);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Keys keys_of(std::size_t sample, std::size_t layer) const {
    return load_layer(values_, 4 * layer + sample);
  }

  // `tolerance` is SampleGrid::patch_tolerance().
  [[nodiscard]] HWY_INLINE Mask alike(std::size_t one, std::size_t other, Mask among,
                                      glm::vec2 tolerance) const {
    among = hn::And(among, hn::And(may_join_[one], may_join_[other]));
    for (std::size_t layer = 0; layer < depth_; ++layer) {
      const Keys a = keys_of(one, layer);
      const Keys b = keys_of(other, layer);
      const Floats nearness = from_bits(a.nearness);
      const Mask is_near = hn::Abs(nearness - from_bits(b.nearness)) <=
                           hn::MulAdd(nearness, splat(tolerance.x), splat(tolerance.y));
      const Mask same_patch = equal((a.ids ^ b.ids) & splat(int{Triangle::patch_mask}), splat(0));
      among =
          hn::AndNot(hn::Xor(a.exist(), b.exist()), hn::And(among, hn::And(is_near, same_patch)));
    }
    return among;
  }

  std::array<Mask, 4> may_join_;
  std::int32_t* values_;
  std::size_t depth_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
