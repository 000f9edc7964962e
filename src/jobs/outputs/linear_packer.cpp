#include "jobs/outputs/linear_packer.h"

#include <cassert>

namespace epipole {

bool keeps_views_whole(const DisplayModel& display) {
  return !display.volume && (std::holds_alternative<TilePacking>(display.packing) ||
                             std::holds_alternative<SeparatePacking>(display.packing));
}

LinearPacker::LinearPacker(const Display& display) : display_(display.model()) {
  assert(keeps_views_whole(display_));
  const glm::ivec2 size = display.picture_size();
  for (int i = 0; i < display.picture_count(); ++i)
    pictures_.push_back({Raster(size, glm::vec4(0, 0, 0, 1)), Raster(size, -no_depth)});
}

void LinearPacker::take(const ViewRow& row) {
  const auto* tiles = std::get_if<TilePacking>(&display_.packing);
  const Rect region = display_.drawn_part();
  const FocalPlane& focal_plane = rig_->lines[row.line].focal_plane;
  row.for_each_run(display_.view_size.x, [&](const Run& run) {
    const int view = row.first_view + run.view;
    LinearPicture& picture = pictures_[tiles != nullptr ? 0 : view];
    const glm::ivec2 corner = tiles != nullptr ? tiles->corners[view] : glm::ivec2(0);
    const Rect part = Rect{{run.first, row.y}, {run.end, row.y + 1}}.within(region.moved(-corner));
    for (int x = part.low.x; !part.empty() && x < part.high.x; ++x) {
      const glm::ivec2 to = corner + glm::ivec2(x, row.y) - region.low;
      const std::ptrdiff_t from = run.view * row.stride + x;
      picture.colour.at(to.x, to.y) = row.linear[from];
      picture.distance.at(to.x, to.y) = distance_of(row.depth[from], focal_plane);
    }
  });
}

}  // namespace epipole
