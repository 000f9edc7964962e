#include "render/cpu/resolve/queues.h"

#include <cassert>
#include <utility>

namespace epipole::cpu {

void Queues::enter_run(TriangleId id) {
  run = context.band->run_of(id);
  if (sharing.reprojects(*run.surface)) {
    run = {run.reprojected_first, run.reprojected_end};
    queue = &reprojected;
  } else {
    queue = &queue_of(*run.surface);
  }
}

Fragments& Queues::queue_of(const StagedSurface& surface) {
  Fragments& own =
      by_surface[static_cast<std::size_t>(&surface - context.stage->surfaces.data()) % queue_count];
  if (own.surface != &surface) flush(own);
  own.surface = &surface;
  return own;
}

void Queues::flush(Fragments& fragments) {
  if (fragments.count == 0) return;
  const SampleGrid& grid = context.stage->grid;
  const auto put = context.stage->style->linear ? accumulate_radiance
                   : grid.samples == 1          ? store_pixels
                                                : accumulate;
  if (&fragments == &reprojected) {
    ReprojectionCache::Misses misses;
    sharing.reproject(grid, fragments, shades, misses);
    // The misses add nothing to a sum, and a stored pixel is written again once they are shaded.
    Fragments::Field<float> weights;
    for (const std::int32_t i : misses.view()) weights[i] = std::exchange(fragments.weight[i], 0);
    put(fragments, shades, row_buffer);
    requeue(misses.view(), weights);
  } else {
    sharing.shade(context, fragments, shades);
    put(fragments, shades, row_buffer);
  }
  fragments.count = 0;
}

void Queues::requeue(std::span<const std::int32_t> missed, const Fragments::Field<float>& weights) {
  Band::Run own{};
  Fragments* to = by_surface.data();
  for (const std::int32_t i : missed) {
    if (!own.holds(reprojected.ids[i])) {
      own = context.band->run_of(reprojected.ids[i]);
      to = &queue_of(*own.surface);
    }
    const std::size_t at = to->count++;
    to->ids[at] = reprojected.ids[i];
    to->x[at] = reprojected.x[i];
    to->y[at] = reprojected.y[i];
    to->slope[at] = reprojected.slope[i];
    to->place[at] = reprojected.place[i];
    to->weight[at] = weights[i];
    if (to->count == Fragments::batch) flush(*to);
  }
}

void Queues::flush_reprojected() {
  flush(reprojected);
  run = {};
}

void Queues::flush_all() {
  flush_reprojected();
  for (Fragments& own : by_surface) flush(own);
}

void Queues::flush_batch(Fragments& fragments) {
  assert(fragments.count >= Fragments::batch && fragments.count <= Fragments::batch + max_lanes);
  const std::size_t rest = std::exchange(fragments.count, Fragments::batch) - Fragments::batch;
  flush(fragments);
  const auto keep = [](auto&... fields) {
    (std::copy_n(&fields[Fragments::batch], max_lanes, fields.begin()), ...);
  };
  keep(fragments.ids, fragments.x, fragments.y, fragments.slope, fragments.weight, fragments.place,
       fragments.nearness, fragments.sample_set);
  fragments.count = rest;
}

}  // namespace epipole::cpu
