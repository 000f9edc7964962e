#include "display/views.h"

#include <algorithm>

#include "base/parallel.h"

namespace epipole {

ViewImages::ViewImages(glm::ivec2 size, int count, Keeps keeps)
    : colours(keeps == Keeps::depth ? 0 : count),
      depths(keeps == Keeps::colour ? 0 : count),
      drawn(size, count) {
  // Touching new pages is slow enough to be worth doing in parallel.
  parallel_rows(count, [&](int view) {
    if (!colours.empty()) colours[view] = Image(size);
    if (!depths.empty()) depths[view] = Raster<float>(size, no_depth);
  });
}

void ViewImages::expect(int /*line*/, int first_view, const Run& run, int y) {
  const Run part = drawn.likely_part(first_view, run, y);
  const auto fetch = [&](auto& rasters) {
    if (!rasters.empty())
      prefetch(
          std::span(rasters[first_view + run.view].row(y) + part.first, part.end - part.first));
  };
  fetch(colours);
  fetch(depths);
}

void ViewImages::take(const ViewRow& row) {
  row.for_each_run(drawn.width(), [&](const Run& wanted) {
    const Run run = drawn.take(row, wanted);
    const auto keep = [&](const auto* rows, auto& rasters) {
      if (rasters.empty()) return;
      std::copy_n(rows + run.view * row.stride + run.first, run.end - run.first,
                  rasters[row.first_view + run.view].row(row.y) + run.first);
    };
    keep(row.colour, colours);
    keep(row.depth, depths);
  });
}

}  // namespace epipole
