#include "render/cpu/queues.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/queues.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Moves each fragment from its pixel's first sample to the middle of its own, and weighs it. That
// is cheaper here, on full vectors.
void settle_tallies(Fragments& fragments, int side) {
  const Ints low = splat(Tally::count_mask);
  const Floats per_sample = splat(1 / static_cast<float>(side * side));
  for (std::size_t i = 0, count = fragments.count; i < count; i += lanes) {
    const Ints sums = load(&fragments.tally[i]);
    // The spare lanes of the last vector may hold anything.
    const Floats taken = to_floats(hn::Max(sums & low, splat(1)));
    const Floats share = splat(1.0F) / taken;
    const Floats columns = to_floats(hn::ShiftRight<Tally::bits>(sums) & low);
    const Floats rows = to_floats(hn::ShiftRight<2 * Tally::bits>(sums) & low);
    store(hn::MulAdd(columns, share, load(&fragments.x[i])), &fragments.x[i]);
    store(hn::MulAdd(rows, share, load(&fragments.y[i])), &fragments.y[i]);
    store(taken * per_sample, &fragments.weight[i]);
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(settle_tallies);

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
  if (grid.samples > 1) HWY_DYNAMIC_DISPATCH(settle_tallies)(fragments, grid.samples);
  const auto put = grid.samples == 1 ? paint : accumulate;
  if (&fragments == &borrowers) {
    Loans::Refusals refusals;
    borrow(grid, loans, *lenders, fragments, shades, refusals);
    // They then add nothing to a sum, and are painted over.
    for (std::size_t k = 0; k < refusals.count; ++k) fragments.weight[refusals.indices[k]] = 0;
    put(fragments, shades, canvas);
    requeue(refusals);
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

void Queues::requeue(const Loans::Refusals& refusals) {
  Band::Run own{};
  Fragments* to = by_surface.data();
  for (const std::int32_t i : std::span(refusals.indices).first(refusals.count)) {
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
    to->weight[at] = 1;
    // It lies at the middle of its samples already.
    to->tally[at] = borrowers.tally[i] & Tally::count_mask;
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
#endif
