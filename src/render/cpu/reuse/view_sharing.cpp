#include "render/cpu/reuse/view_sharing.h"

#include <cassert>

namespace epipole::cpu {

void ViewSharing::begin_line(const ViewLine& views, const KeyViews* key_views, int stride) {
  views_ = &views;
  key_views_ = key_views;
  stride_ = stride;
  if (key_views != nullptr) colours_.reserve(views.slopes.size() * stride);
}

MaterialCache* ViewSharing::begin_band(const Stage& stage, const Band& band, const Line& line) {
  if (!may_share(*views_, *stage.style)) return nullptr;
  materials_.begin_band(stage, band, line);
  return &materials_;
}

void ViewSharing::draw_row(int y, std::span<const Run> wanted, const SampleGrid& grid,
                           RowSteps& steps) {
  assert(std::ranges::is_sorted(wanted, {}, &Run::view));
  materials_.begin_row(y * grid.samples);
  if (key_views_ == nullptr) {
    steps.draw_runs(wanted);
    steps.flush_all();
    return;
  }

  phase_ = Phase::key_views;
  key_views_->find_runs(wanted, grid.pixels.x, key_runs_);
  steps.draw_runs(key_runs_);
  steps.flush_all();

  phase_ = Phase::between;
  for (const KeyViews::Gap& gap : key_views_->gaps()) {
    between_runs_.clear();
    for (const int view : gap.between)
      std::ranges::copy(runs_of(wanted, view), std::back_inserter(between_runs_));
    for (std::size_t k = 0; k < 2; ++k)
      neighbours_[k] = {views_->slopes[gap.key_views[k]], gap.key_views[k] * stride_};
    steps.draw_runs(between_runs_);
    steps.flush_reprojected();
  }
  steps.flush_all();
  phase_ = Phase::each_for_itself;

  for (const Run& run : key_runs_) {
    if (const Extent own = steps.covered(run.view); !own.empty())
      colours_.clear({run.view * stride_ + own.first, run.view * stride_ + own.end}, grid);
  }
}

void ViewSharing::shade(ShadingContext context, Fragments& fragments, Shades& shades) {
  const bool is_reprojected = phase_ != Phase::each_for_itself && fragments.surface->reprojects;
  // Too few of such a surface's fragments are shaded for the material cache to pay.
  if (is_reprojected) context.cells = nullptr;
  cpu::shade(context, fragments, shades);
  if (is_reprojected && phase_ == Phase::key_views)
    store_key_pixels(context.stage->grid, fragments, shades, colours_);
}

void ViewSharing::reproject(const SampleGrid& grid, const Fragments& fragments, Shades& shades,
                            ReprojectionCache::Misses& misses) const {
  assert(phase_ == Phase::between);
  cpu::reproject(grid, colours_, neighbours_, fragments, shades, misses);
}

}  // namespace epipole::cpu
