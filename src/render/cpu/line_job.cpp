#include "render/cpu/line_job.h"

namespace epipole::cpu {
namespace {

// Tall bands share a triangle's set-up among more rows, and short ones keep more lanes busy. A band
// has at most 8 rows of samples, and is taller than one row only if that leaves 64 bands.
int band_shift_for(const SampleGrid& grid) {
  int shift = 0;
  while ((grid.samples << (shift + 1)) <= Slabs::row_step && (64 << (shift + 1)) <= grid.pixels.y)
    ++shift;
  return shift;
}

Line in_samples(const ViewLine& views, const SampleGrid& grid) {
  const auto [least, most] = std::ranges::minmax(views.slopes);
  return {views.rise,
          views.rise * grid.scale.y,
          {least * grid.scale.x, most * grid.scale.x},
          {least, most}};
}

}  // namespace

LineJob::LineJob(const Stage& staged, const ViewLine& own_views, int index_in_rig,
                 int first_view_in_rig, const PixelMask& wanted, Extent rows, bool reprojects,
                 LineBins& room, ViewSink& receiver)
    : stage(staged),
      views(own_views),
      line(in_samples(views, stage.grid)),
      index(index_in_rig),
      first_view(first_view_in_rig),
      band_shift(band_shift_for(stage.grid)),
      bins(room),
      pixel_mask(views, first_view, stage.grid.pixels, wanted),
      whole(wanted.whole()),
      sink(receiver) {
  if (reprojects && key_views.emplace(views, *stage.style).gaps().empty()) key_views.reset();
  for (int y = rows.first; y < rows.end; ++y) {
    if (pixel_mask.wants_row(y) && (bands.empty() || bands.back() != y >> band_shift))
      bands.push_back(y >> band_shift);
  }
  if (bands.empty()) return;
  if (const Backdrop& backdrop = stage.style->backdrop; !backdrop.empty() && sink.wants_colour()) {
    for (const float slope : views.slopes)
      backdrop_views.push_back(view_of_backdrop(backdrop, views, index, slope, stage.grid.pixels));
  }
  room.triangles.fill(stage, line, band_shift);
  room.balls.fill(stage, line, band_shift);
}

}  // namespace epipole::cpu
