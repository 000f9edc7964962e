// This kernel sorts spans into the lists of their samples, with lanes along the row. The keys must
// be padded to whole vectors.

#include "render/cpu/resolve/layer_lists.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/resolve/layer_lists.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/resolve/layer_lists-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

void add_layers(const Stage& stage, const Band& band, const Spans& spans, const KeyRows& rows,
                int row, LayerLists& lists) {
  const std::size_t across = rows.stride / lanes;
  lists.blocks.resize(std::max(lists.blocks.size(), across * stage.grid.samples));
  LayerLists::Block* const blocks = &lists.blocks[row * across];
  const Key* const behind = rows.row(row);
  Extent columns = lists.columns;
  for (std::size_t i = 0; i < spans.count; ++i) {
    const MipMaps* const map = stage.surfaces[band.triangles[spans.ids[i] >> id_shift].surface()]
                                   .maps[static_cast<std::size_t>(Slot::colour)];
    const bool has_holes = map != nullptr && map->has_holes;
    const int first = spans.first[i];
    const int length = spans.length[i];
    columns.add({first, first + length});
    for (int x = first & -lane_count; x < first + length; x += lane_count) {
      const Ints along = counting_from(x - first);
      const Keys keys{
          bits_of(hn::MulAdd(to_floats(along), splat(spans.step[i]), splat(spans.nearness[i]))),
          splat(spans.ids[i])};
      const Mask inside = hn::AndNot(less(along, splat(0)), less(along, splat(length)));
      LayerLists::Block& block = blocks[static_cast<std::size_t>(x) / lanes];
      if (block.depth >= lists.enough &&
          !any(hn::And(inside, keys.before(load_layer(block.values.data(), lists.enough - 1)))))
        continue;
      std::int32_t* const pending = block.pending.data();
      if (any(hn::And(inside, load_layer(pending, 0).exist()))) sort_in_pending(behind + x, block);
      store_layer(choose(inside, keys, load_layer(pending, 0)), pending, 0);
      if (has_holes)
        store(choose(inside, splat(1), load(block.has_holes.data())), block.has_holes.data());
    }
  }
  lists.columns = columns;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(add_layers);

void LayerLists::add(const Stage& stage, const Band& band, const Spans& spans, const KeyRows& rows,
                     int row) {
  HWY_DYNAMIC_DISPATCH(add_layers)(stage, band, spans, rows, row, *this);
}

void sort_deep_segments(int columns, Segments& segments, Segments& spare) {
  constexpr float many_layers = 8;
  const auto width = static_cast<float>(columns);
  float covered = 0;
  for (std::size_t i = 0; i < segments.count; ++i)
    covered += std::clamp(segments.right.x[i] - segments.left.x[i], 0.0F, width);
  if (!(covered > many_layers * width)) return;
  // Parallel panes are cut at different places, so they are compared at the middle of the row.
  std::vector<std::pair<float, std::size_t>> order(segments.count);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const float part =
        (width / 2 - segments.left.x[i]) / (segments.right.x[i] - segments.left.x[i]);
    const float nearness = glm::mix(segments.left.nearness[i], segments.right.nearness[i],
                                    std::abs(part) < 1e4F ? part : 0);
    order[i] = {std::isfinite(nearness) ? -nearness : 0, i};
  }
  std::ranges::sort(order);
  spare.clear(order.size());
  for (const auto& [farness, i] : order)
    spare.add(segments.left.at(i), segments.right.at(i), segments.ids[i]);
  std::swap(segments, spare);
}

}  // namespace epipole::cpu
#endif
