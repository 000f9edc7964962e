#include "render/cpu/queues.h"

#include <utility>

namespace epipole::cpu {

void Queues::enter_run(TriangleId id) {
  run = context.band->run_of(id);
  if (lenders && run.surface->lends) {
    run = {run.lending_first, run.lending_end};
    queue = &borrowers;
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
  const auto put = grid.samples == 1 ? paint : accumulate;
  if (&fragments == &borrowers) {
    Loans::Refusals refusals;
    borrow(grid, loans, *lenders, fragments, shades, refusals);
    // The refused add nothing to a sum, and are painted over.
    Fragments::Field<float> weights;
    for (const std::int32_t i : refusals.view()) weights[i] = std::exchange(fragments.weight[i], 0);
    put(fragments, shades, canvas);
    requeue(refusals.view(), weights);
  } else {
    ShadingContext own = context;
    // Too few of its fragments are left to share cells.
    if ((lends || lenders) && fragments.surface->lends) own.cells = nullptr;
    shade(own, fragments, shades);
    if (lends && fragments.surface->lends) lend(grid, fragments, shades, loans);
    put(fragments, shades, canvas);
  }
  fragments.count = 0;
}

void Queues::requeue(std::span<const std::int32_t> refused,
                     const Fragments::Field<float>& weights) {
  Band::Run own{};
  Fragments* to = by_surface.data();
  for (const std::int32_t i : refused) {
    if (!own.holds(borrowers.ids[i])) {
      own = context.band->run_of(borrowers.ids[i]);
      to = &queue_of(*own.surface);
    }
    const std::size_t at = to->count++;
    to->ids[at] = borrowers.ids[i];
    to->x[at] = borrowers.x[i];
    to->y[at] = borrowers.y[i];
    to->slope[at] = borrowers.slope[i];
    to->place[at] = borrowers.place[i];
    to->weight[at] = weights[i];
    if (to->count == Fragments::batch) flush(*to);
  }
}

void Queues::flush_borrowers() {
  flush(borrowers);
  run = {};
}

void Queues::flush_all() {
  flush_borrowers();
  for (Fragments& own : by_surface) flush(own);
}

void Queues::flush_batch(Fragments& fragments) {
  const std::size_t rest = std::exchange(fragments.count, Fragments::batch) - Fragments::batch;
  flush(fragments);
  const auto keep = [](auto&... fields) {
    (std::copy_n(&fields[Fragments::batch], most_lanes, fields.begin()), ...);
  };
  keep(fragments.ids, fragments.x, fragments.y, fragments.slope, fragments.weight, fragments.place,
       fragments.nearness, fragments.tally);
  fragments.count = rest;
}

}  // namespace epipole::cpu
