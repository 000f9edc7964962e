#include "render/cpu/raster/slabs.h"

#include <algorithm>
#include <numeric>

#include "display/pixel_mask.h"

namespace epipole::cpu {
namespace {

int count_slabs(const Frame& frame) {
  constexpr std::size_t vertices_in_slab = 1'000'000;
  constexpr std::size_t small_mesh = 10'000;
  std::size_t in_small = 0;
  std::size_t in_others = 0;
  for (const Draw& draw : frame.draws) {
    const std::size_t count = draw.mesh->positions.size();
    (count < small_mesh && !draw.mesh->indices.empty() ? in_small : in_others) += count;
  }
  // A cloud or a large mesh may have to be staged again for each slab.
  return static_cast<int>(
      std::clamp<std::size_t>(in_small / std::max(in_others, vertices_in_slab), 1, 64));
}

// Returns the rows that a box in focal-plane coordinates may cover in lines with these two rises.
Extent rows_of(const Box& box, const FocalPlane& focal_plane, glm::dvec2 rises, int height) {
  const ParallaxBox seen = parallax_box_of(box, focal_plane);
  if (seen.empty()) return {};
  const auto [least, most] = std::minmax(
      {rises.x * seen.low.z, rises.x * seen.high.z, rises.y * seen.low.z, rises.y * seen.high.z});
  const auto row_at = [&](double y, int margin) {
    return static_cast<int>(std::clamp((1 - y) * height / 2 + margin, 0.0, 1.0 * height));
  };
  return {row_at(seen.high.y + most, -2), row_at(seen.low.y + least, 3)};
}

}  // namespace

Slabs find_slabs(const Frame& frame, std::span<const std::uint32_t> surface_of_draw,
                 std::span<const ViewLine> lines, int height, bool may_cull, ResourceCache& cache) {
  const int tall =
      (height / (may_cull ? count_slabs(frame) : 1) / Slabs::row_step + 1) * Slabs::row_step;
  Slabs found;
  for (int top = 0; top < height; top += tall)
    found.slabs.push_back({{top, std::min(top + tall, height)}, {}});

  std::vector<std::uint32_t> order(frame.draws.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(surface_of_draw))
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return surface_of_draw[i]; });
  const FocalPlane& focal_plane = lines.front().focal_plane;
  const glm::dmat4 focal_from_world = focal_plane.focal_from_world();
  const auto [lowest, highest] = std::ranges::minmax_element(lines, {}, &ViewLine::rise);
  for (const std::uint32_t i : order) {
    const Draw& draw = frame.draws[i];
    const Box box = cache.bounds(draw.mesh).transformed(focal_from_world * draw.world_from_mesh);
    found.bounds.add(box);
    // Points may show outside their box, as none is drawn smaller than a pixel.
    const Extent rows = tall > height || draw.mesh->indices.empty()
                            ? Extent{0, height}
                            : rows_of(box, focal_plane, {lowest->rise, highest->rise}, height);
    for (int k = rows.first / tall; !rows.empty() && k * tall < rows.end; ++k)
      found.slabs[k].draws.push_back(i);
  }
  return found;
}

}  // namespace epipole::cpu
