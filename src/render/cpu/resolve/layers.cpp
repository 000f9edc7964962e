// This kernel shades stacks of layers and blends them, with one stack in each lane. The layers go
// through the same queues as opaque fragments, the frontmost of all stacks first.
//
// Whole vectors are read past the last stack. The queues must belong to one thread.

#include "render/cpu/resolve/layers.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/resolve/layers.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/resolve/emitter-inl.h"
#include "render/cpu/resolve/stacking-inl.h"
#include "render/simd/glsl-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Returns the stacks from `i` on that have a layer with this number.
HWY_INLINE Mask reach_layer(const Layers::Stacks& stacks, std::size_t i, std::size_t layer) {
  return less(splat(static_cast<int>(layer)), load(&stacks.depth[i]));
}

HWY_NOINLINE void shade_layers(Layers::Stacks& stacks, Queues& queues) {
  queues.send_to(&stacks.shades);
  Emitter emitter(queues);
  for (std::size_t layer = 0; layer < stacks.deepest; ++layer) {
    for (std::size_t i = 0; i < stacks.count; i += lanes) {
      const Mask chosen = reach_layer(stacks, i, layer);
      if (!any(chosen)) continue;
      const std::size_t slot = layer * stacks.stride + i;
      const Ints ids = load(&stacks.ids[slot]);
      const auto write = [&](Fragments & to, std::size_t at, auto pack)
          __attribute__((always_inline)) {
        store(pack(ids), &to.ids[at]);
        store(pack(load(&stacks.nearness[slot])), &to.nearness[at]);
        store(pack(counting_from(static_cast<int>(slot))), &to.slot[at]);
        store(pack(load(&stacks.sample_set[i])), &to.sample_set[at]);
        store(pack(load(&stacks.place[i])), &to.place[at]);
        store(pack(load(&stacks.x[i])), &to.x[at]);
        store(pack(load(&stacks.y[i])), &to.y[at]);
        store(pack(load(&stacks.weight[i])), &to.weight[at]);
        store(pack(load(&stacks.slope[i])), &to.slope[at]);
      };
      emitter.emit(ids, chosen, write);
    }
  }
  emitter.finish();
  queues.send_to(nullptr);
}

// Holds a vector of colours that are multiplied by their alpha.
struct Blended {
  vec3 colour;
  real alpha;
};

HWY_INLINE Blended find_backgrounds(const RowBuffer& row_buffer, const std::int32_t* places,
                                    std::size_t count) {
  if (!row_buffer.has_backdrop) return {glm::vec3(row_buffer.background), row_buffer.background.a};
  std::array<glm::vec4, lanes> behind{};
  for (std::size_t k = 0; k < count; ++k) behind[k] = row_buffer.behind(places[k]);
  const Fields fields = load_records([&](std::size_t lane) { return &behind[lane]; });
  return {{fields.x, fields.y, fields.z}, fields.w};
}

HWY_INLINE Blended blend_vector(const Layers::Stacks& stacks, std::size_t i, std::size_t count,
                                const RowBuffer& row_buffer) {
  vec3 colour(0.0F);
  vec3 through(1.0F);
  for (std::size_t layer = 0; layer < stacks.deepest; ++layer) {
    const Mask chosen = reach_layer(stacks, i, layer);
    if (!any(chosen)) break;
    const auto read = [&](const std::array<Buffer<float>, 3>& planes, float otherwise) {
      const auto channel = [&](std::size_t k) {
        return pick(chosen, real(load(&planes[k][layer * stacks.stride + i])), otherwise);
      };
      return vec3(channel(0), channel(1), channel(2));
    };
    colour = colour + through * read(stacks.shades.colour, 0);
    through = through * read(stacks.shades.through, 1);
  }
  if (!any(0.0F < largest(through))) return {colour, 1.0F};
  // One alpha cannot tint what lies behind, so an opaque background is blended in here.
  const Blended behind = find_backgrounds(row_buffer, &stacks.place[i], count);
  return {colour + through * behind.colour,
          1.0F - (through.x + through.y + through.z) * (1.0F / 3) * (1.0F - behind.alpha)};
}

void blend_stacks(Layers::Stacks& stacks, Queues& queues) {
  if (stacks.count == 0) return;
  store(splat(0), &stacks.depth[stacks.count]);
  shade_layers(stacks, queues);
  RowBuffer& row_buffer = queues.row_buffer;
  for (std::size_t i = 0; i < stacks.count; i += lanes) {
    const std::size_t count = std::min(lanes, stacks.count - i);
    const auto [colour, alpha] = blend_vector(stacks, i, count, row_buffer);
    const real weight = load(&stacks.weight[i]);
    const std::int32_t* const places = &stacks.place[i];
    if (queues.context.stage->style->linear) {
      std::array<glm::vec4, lanes> radiances;
      hn::StoreInterleaved4((colour.x * weight).v, (colour.y * weight).v, (colour.z * weight).v,
                            (alpha * weight).v, df, &radiances[0].x);
      for (std::size_t k = 0; k < count; ++k) row_buffer.radiances[places[k]] += radiances[k];
      continue;
    }
    const auto sum_of = [&](real value) {
      return rounded((min(value, 1.0F) * weight * RowBuffer::unit).v);
    };
    // sRGB pixels are not premultiplied, so no channel may pass their alpha.
    std::array<std::uint64_t, lanes> sums;
    store_pairs(sum_of(colour.x) | hn::ShiftLeft<16>(sum_of(colour.y)),
                sum_of(colour.z) | hn::ShiftLeft<16>(sum_of(max(alpha, largest(colour)))),
                sums.data());
    asm("" : "+m"(sums));
    for (std::size_t k = 0; k < count; ++k) row_buffer.sums[places[k]] += sums[k];
  }
  stacks.count = stacks.deepest = 0;
}

// Makes room for the stacks of a vector of pixels, by blending those that wait.
HWY_INLINE void make_room(std::size_t depth, Layers::Stacks& stacks, Queues& queues) {
  if (HWY_LIKELY(depth <= stacks.max_depth && stacks.count + 5 * lanes <= stacks.stride)) return;
  blend_stacks(stacks, queues);
  stacks.lay_out(depth);
}

HWY_INLINE void empty_lists(LayerLists::Block& block) {
  block.depth = 0;
  store(splat(0), block.has_holes.data());
}

void stack_layers(const KeyRows& rows, LayerLists& lists, Layers::Stacks& stacks, Queues& queues) {
  const Stage& stage = *queues.context.stage;
  const int side = stage.grid.samples;
  const int start = rows.view * queues.row_buffer.stride;
  const Extent columns = std::exchange(lists.columns, {});
  const auto closed_block = [&](int x, int row) {
    LayerLists::Block* const block = &lists.blocks[(row * rows.stride + x) / lane_count];
    close_lists(queues, rows.row(row) + x, *block);
    return block;
  };
  // Finer anti-aliasing is a request for quality, so its samples are never joined.
  if (side != 2 || stage.style->shades_every_sample) {
    for (int x = columns.first & -lane_count; x < columns.end; x += lane_count) {
      for (int row = 0; row < side; ++row) {
        LayerLists::Block& block = *closed_block(x, row);
        if (block.depth > 0) {
          make_room(block.depth, stacks, queues);
          stack_samples(rows, side, start, {x, row}, block, stacks);
        }
        empty_lists(block);
      }
    }
    return;
  }
  for (int x = columns.first & (-2 * lane_count); x < columns.end; x += 2 * lane_count) {
    const std::array blocks{closed_block(x, 0), closed_block(x + lane_count, 0), closed_block(x, 1),
                            closed_block(x + lane_count, 1)};
    const std::size_t depth = std::ranges::max(blocks, {}, &LayerLists::Block::depth)->depth;
    if (depth > 0) {
      make_room(depth, stacks, queues);
      PixelStacker(blocks, depth, stacks.samples)
          .stack(rows, x / 2, start, stage.grid.patch_tolerance(), stacks);
    }
    for (LayerLists::Block* const block : blocks) empty_lists(*block);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(stack_layers);
HWY_EXPORT(blend_stacks);

void Layers::Stacks::lay_out(std::size_t layers) {
  // Deep stacks are blended a few at a time, so that their slots stay in the L2 cache.
  constexpr std::size_t slots = 16'384;
  max_depth = std::max<std::size_t>(layers + layers / 2, 16);
  // The extra vector keeps the layers from falling in the same sets of the cache.
  stride = whole_vectors(std::max(slots / max_depth, 8 * max_lanes)) + max_lanes;
  for (Buffer<float>* field : {&x, &y, &slope, &weight}) field->reserve(stride);
  for (Buffer<std::int32_t>* field : {&place, &sample_set, &depth}) field->reserve(stride);
  nearness.reserve(max_depth * stride);
  ids.reserve(max_depth * stride);
  shades.reserve(max_depth * stride);
}

void Layers::begin_band(const Queues& queues) {
  float through = 0;
  for (const Band::Run& run : queues.context.band->runs) {
    if (run.surface->pass == Pass::see_through)
      through = std::max(through, run.surface->most_through);
  }
  // The extra layer allows for rounding.
  lists_.enough =
      may_cut(queues) && through < 0.99F
          ? std::max(few + 1, 2 + static_cast<std::size_t>(std::log(LayerLists::least_light) /
                                                           std::log(through)))
          : std::numeric_limits<std::size_t>::max();
}

void Layers::stack(const KeyRows& rows, Queues& queues) {
  if (!lists_.columns.empty()) HWY_DYNAMIC_DISPATCH(stack_layers)(rows, lists_, stacks_, queues);
}

void Layers::blend(Queues& queues) { HWY_DYNAMIC_DISPATCH(blend_stacks)(stacks_, queues); }

}  // namespace epipole::cpu
#endif
