#include "render/effects/darkroom.h"

#include <algorithm>

#include "base/parallel.h"

namespace epipole {

void Darkroom::draw(Renderer& renderer, const Frame& frame, const Rig& rig, const Style& style,
                    const Effects& effects, ViewSink& sink) {
  if (!effects.any()) {
    renderer.draw(frame, rig, style, sink);
    return;
  }
  if (!views_ || std::ssize(views_->colours) != rig.view_count() ||
      views_->colours[0].size() != rig.view_size) {
    views_ = std::make_unique<Views>(rig.view_size, rig.view_count(), true);
  }
  renderer.draw(frame, rig, style, *views_);

  std::vector<const Window*> windows;
  for (const ViewLine& line : rig.lines)
    windows.resize(windows.size() + line.slopes.size(), &line.window);
  parallel_for(windows.size(), [&](std::size_t i) {
    const ViewPlanes view{views_->colours[i], views_->depths[i], *windows[i], style.range};
    if (effects.boundaries > 0) enhance_boundaries(view, effects.boundaries);
    if (effects.halos > 0) add_halos(view, effects.halos);
    if (effects.depth_of_field > 0) blur_by_depth(view, effects.depth_of_field);
  });
  deliver(rig, sink);
}

void Darkroom::deliver(const Rig& rig, ViewSink& sink) const {
  const int width = rig.view_size.x;
  int first = 0;
  for (int line = 0; line < std::ssize(rig.lines); ++line) {
    const auto count = static_cast<int>(rig.lines[line].slopes.size());
    parallel_rows(rig.view_size.y, [&](int y) {
      const auto gather = [&]<class Pixel>(const std::vector<Raster<Pixel>>& rasters, int views) {
        std::vector<Pixel> rows;
        rows.reserve(static_cast<std::size_t>(views) * width);
        for (int i = 0; i < views; ++i)
          rows.insert(rows.end(), rasters[first + i].row(y), rasters[first + i].row(y) + width);
        return rows;
      };
      sink.take({line, first, count, y, width, gather(views_->colours, count).data(),
                 gather(views_->depths, sink.wants_depth() ? count : 0).data()});
    });
    first += count;
  }
}

}  // namespace epipole
