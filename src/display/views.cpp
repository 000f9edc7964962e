#include "display/views.h"

#include <algorithm>

namespace epipole {

Views::Views(glm::ivec2 size, int count, bool with_depth, bool with_colour) {
  for (int view = 0; view < count; ++view) {
    if (with_colour) colours.emplace_back(size);
    if (with_depth) depths.emplace_back(size, no_depth);
  }
}

void Views::take(const ViewRow& row) {
  const auto keep = [&](const auto* rows, auto& rasters) {
    for (int i = 0; i < row.view_count && !rasters.empty(); ++i) {
      auto& raster = rasters[row.first_view + i];
      std::copy_n(rows + i * row.stride, raster.width(), raster.row(row.y));
    }
  };
  keep(row.colour, colours);
  keep(row.depth, depths);
}

}  // namespace epipole
