#include "render/effects/darkroom.h"

#include <algorithm>

#include "base/parallel.h"

namespace epipole {

Effort Darkroom::draw(Renderer& renderer, const Frame& frame, const Rig& rig, const Style& style,
                      const Effects& effects, const Stencil& stencil, bool keeps_views,
                      ViewSink& sink) {
  if (!effects.any()) return renderer.draw(frame, rig, style, sink, stencil);
  if (!views_ || std::ssize(views_->colours) != rig.view_count() ||
      views_->colours[0].size() != rig.view_size) {
    views_ = std::make_unique<Views>(rig.view_size, rig.view_count(), true);
  }
  const Stencil wider{effects.widened(stencil.crops, rig), stencil.blots};
  const Effort effort = renderer.draw(frame, rig, style, *views_, wider);

  std::vector<const Window*> windows;
  for (const ViewLine& line : rig.lines)
    windows.resize(windows.size() + line.slopes.size(), &line.window);
  copies_.resize(windows.size());
  std::vector<Image>& developed = keeps_views ? copies_ : views_->colours;
  parallel_for(windows.size(), [&](std::size_t i) {
    if (keeps_views) copies_[i] = views_->colours[i];
    if (stencil.crop(static_cast<int>(i), rig.view_size).empty()) return;
    const ViewPlanes view{developed[i], views_->depths[i], *windows[i], style.range};
    if (effects.boundaries > 0) enhance_boundaries(view, effects.boundaries);
    if (effects.halos > 0) add_halos(view, effects.halos);
    if (effects.depth_of_field > 0) blur_by_depth(view, effects.depth_of_field);
  });
  deliver(developed, rig, {stencil.crops}, sink);
  return effort;
}

void Darkroom::deliver(const std::vector<Image>& colours, const Rig& rig, const Stencil& stencil,
                       ViewSink& sink) const {
  const int width = rig.view_size.x;
  int first = 0;
  for (int line = 0; line < std::ssize(rig.lines); ++line) {
    const auto count = static_cast<int>(rig.lines[line].slopes.size());
    const LineStencil wanted(rig.lines[line], first, rig.view_size, stencil);
    parallel_rows(rig.view_size.y, [&](int y) {
      std::vector<Run> runs;
      if (!stencil.whole()) wanted.find_runs(y, runs);
      if (!stencil.whole() && runs.empty()) return;
      const auto gather = [&]<class Pixel>(const std::vector<Raster<Pixel>>& rasters, int views) {
        std::vector<Pixel> rows;
        rows.reserve(static_cast<std::size_t>(views) * width);
        for (int i = 0; i < views; ++i) {
          if (i + 1 < views) prefetch(std::span(rasters[first + i + 1].row(y), width));
          rows.insert(rows.end(), rasters[first + i].row(y), rasters[first + i].row(y) + width);
        }
        return rows;
      };
      sink.take({line, first, count, y, width, gather(colours, count).data(),
                 gather(views_->depths, sink.wants_depth() ? count : 0).data(), runs});
    });
    first += count;
  }
}

}  // namespace epipole
