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

void Queues::put_layers(const Fragments& fragments) {
  const std::size_t count = fragments.count;
  const bool is_clear = &fragments != &reprojected && fragments.surface->pass == Pass::see_through;
  const std::int32_t* const slots = fragments.slot.data();
  for (std::size_t k = 0; k < 3; ++k) {
    float* const colour = layers_->colour[k].data();
    float* const through = layers_->through[k].data();
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      colour[slots[i]] = shades.colour[k][i];
      through[slots[i]] = is_clear ? shades.through[k][i] : 0;
    }
  }
  for (std::size_t i = 0; row_buffer.nearness != nullptr && i < count; ++i) {
    float& nearest = row_buffer.nearness[fragments.place[i]];
    if (!is_clear || shades.alpha[i] >= context.stage->style->min_alpha)
      nearest = std::max(nearest, fragments.nearness[i]);
  }
}

void Queues::put(const Fragments& fragments) {
  if (layers_ != nullptr) {
    put_layers(fragments);
  } else if (context.stage->style->linear) {
    accumulate_radiance(fragments, shades, row_buffer);
  } else if (context.stage->grid.samples == 1) {
    store_pixels(fragments, shades, row_buffer);
  } else {
    accumulate(fragments, shades, row_buffer);
  }
}

void Queues::flush(Fragments& fragments) {
  if (fragments.count == 0) return;
  if (&fragments == &reprojected) {
    ReprojectionCache::Misses misses;
    sharing.reproject(context.stage->grid, fragments, shades, misses);
    // The misses add nothing to a sum, and a stored pixel is written again once they are shaded.
    Fragments::Field<float> weights;
    for (const std::int32_t i : misses.view()) weights[i] = std::exchange(fragments.weight[i], 0);
    put(fragments);
    requeue(misses.view(), weights);
  } else {
    sharing.shade(context, fragments, shades);
    put(fragments);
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
    if (layers_ != nullptr) {
      to->slot[at] = reprojected.slot[i];
      to->nearness[at] = reprojected.nearness[i];
    }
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

void Queues::send_to(LayerShades* layers) {
  flush_all();
  layers_ = layers;
}

void Queues::flush_batch(Fragments& fragments) {
  assert(fragments.count >= Fragments::batch && fragments.count <= Fragments::batch + max_lanes);
  const std::size_t rest = std::exchange(fragments.count, Fragments::batch) - Fragments::batch;
  flush(fragments);
  const auto keep = [](auto&... fields) {
    (std::copy_n(&fields[Fragments::batch], max_lanes, fields.begin()), ...);
  };
  keep(fragments.ids, fragments.x, fragments.y, fragments.slope, fragments.weight, fragments.place,
       fragments.nearness, fragments.sample_set, fragments.slot);
  fragments.count = rest;
}

}  // namespace epipole::cpu
