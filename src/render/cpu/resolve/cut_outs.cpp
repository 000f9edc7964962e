#include "render/cpu/resolve/cut_outs.h"

namespace epipole::cpu {

void CutOuts::add(const ShadingContext& context, const Spans& spans, const KeyRows& rows, int row) {
  const auto y = static_cast<float>(rows.y * context.stage->grid.samples + row);
  const auto start = static_cast<int>(row * rows.stride);
  Band::Run run;
  const auto may_pass = [&](TriangleId id) {
    // Spans come in the order of their surfaces.
    if (!run.holds(id)) run = context.band->run_of(id);
    if (run.surface->most_alpha < context.stage->style->min_alpha) return false;
    if (run.surface != fragments_.surface) flush(context, rows);
    fragments_.surface = run.surface;
    return true;
  };
  for_each_in_front(spans, rows.row(row), may_pass, [&](int column, Key key) {
    const std::size_t at = fragments_.count++;
    keys_[at] = key;
    fragments_.ids[at] = id_of(key);
    fragments_.x[at] = static_cast<float>(column);
    fragments_.y[at] = y;
    fragments_.place[at] = start + column;
    if (at + 1 == Fragments::batch) flush(context, rows);
  });
}

void CutOuts::flush(const ShadingContext& context, const KeyRows& rows) {
  const std::size_t count = fragments_.count;
  if (count == 0) return;
  const int samples = context.stage->grid.samples;
  std::fill_n(fragments_.slope.begin(), count, rows.slope);
  std::fill_n(fragments_.weight.begin(), count, 1 / static_cast<float>(samples * samples));
  test_alpha(context, fragments_, shades_);

  Key* const keys = rows.keys;
  for (std::size_t i = 0; i < count; ++i) {
    Key& key = keys[fragments_.place[i]];
    key = std::max(key, keys_[i] * static_cast<int>(shades_.alpha[i] >= 0));
  }
  fragments_.count = 0;
}

}  // namespace epipole::cpu
