#include "display/views.h"

#include <algorithm>

namespace epipole {

Views::Views(glm::ivec2 size, int count, bool with_depth) {
  for (int view = 0; view < count; ++view) {
    colours.emplace_back(size);
    if (with_depth) depths.emplace_back(size, no_depth);
  }
}

void Views::take(const ViewRow& row) {
  for (int i = 0; i < row.view_count; ++i) {
    Image& colour = colours[row.first_view + i];
    std::copy_n(row.colour + i * row.stride, colour.width(), colour.row(row.y));
    if (depths.empty()) continue;
    std::copy_n(row.depth + i * row.stride, colour.width(), depths[row.first_view + i].row(row.y));
  }
}

}  // namespace epipole
