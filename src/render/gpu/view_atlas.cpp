#include "render/gpu/view_atlas.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"

namespace epipole::gpu {
namespace {

// Rays that all lean one way make no frustum.
bool has_frusta(const Rig& rig) {
  const ViewLine& first = rig.lines.front();
  return first.slopes.front() != first.slopes.back() && first.rise != rig.lines.back().rise;
}

}  // namespace

std::optional<Layout> lay_out(const Rig& rig, std::vector<Rect> crops, int samples,
                              bool double_frustum, const Context& context) {
  Layout layout;
  if (double_frustum && has_frusta(rig)) {
    layout.rays = {rig.lines[0].slopes.size(), rig.lines.size()};
    Rect hull;
    for (const Rect& crop : crops) hull = hull.with(crop);
    std::ranges::fill(crops, hull);
  }
  for (const Rect& crop : crops) {
    if (!crop.empty()) layout.cell_size = glm::max(layout.cell_size, crop.size());
  }
  layout.cells.reserve(crops.size());
  int view = 0;
  for (int line = 0; line < std::ssize(rig.lines); ++line) {
    for (const float slope : rig.lines[line].slopes) {
      const glm::ivec2 origin = glm::min(crops[view].low, rig.view_size - layout.cell_size);
      if (!crops[view].empty()) layout.cells.push_back({view, line, slope, origin});
      ++view;
    }
  }
  if (layout.cells.empty()) return layout;

  const auto count = static_cast<int>(layout.cells.size());
  const glm::dvec2 cell = layout.cell_size;
  layout.columns =
      layout.rays.x > 0
          ? layout.rays.x
          : std::clamp(static_cast<int>(std::lround(std::sqrt(count * cell.y / cell.x))), 1, count);
  const glm::dvec2 grid(layout.columns, (count + layout.columns - 1) / layout.columns);
  const glm::dvec2 size = cell * grid * static_cast<double>(samples);
  if (std::max(size.x, size.y) > context.max_side ||
      size.x * size.y > static_cast<double>(context.max_samples))
    return std::nullopt;
  layout.size = cell * grid;
  layout.sample_size = size;
  return layout;
}

Layout lay_out_whole(const Rig& rig, int columns) {
  const glm::ivec2 size =
      rig.view_size * glm::ivec2(columns, (rig.view_count() + columns - 1) / columns);
  Layout layout{.cells = {},
                .cell_size = rig.view_size,
                .columns = columns,
                .size = size,
                .sample_size = size};
  for (int line = 0; line < std::ssize(rig.lines); ++line) {
    for (const float slope : rig.lines[line].slopes)
      layout.cells.push_back({static_cast<int>(layout.cells.size()), line, slope});
  }
  return layout;
}

std::array<Rect, 2> halves_of(const Rect& tile) {
  if (tile.area() == 1)
    fail(
        "even one pixel of this display needs more than the GPU can draw at once; use --renderer "
        "cpu");
  const int axis = tile.size().x > tile.size().y ? 0 : 1;
  std::array halves{tile, tile};
  halves[0].high[axis] = halves[1].low[axis] = (tile.low[axis] + tile.high[axis]) / 2;
  return halves;
}

}  // namespace epipole::gpu
