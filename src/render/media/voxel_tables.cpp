#include "render/media/voxel_tables.h"

namespace epipole::media {
namespace {

// No leap is longer than this many bricks.
constexpr int max_distance = 8;

// Widens each brick's influence along the axis whose neighbours are `stride` apart.
std::vector<std::uint8_t> spread_along(const std::vector<std::uint8_t>& given, std::size_t stride,
                                       std::size_t count) {
  std::vector<std::uint8_t> result = given;
  const std::size_t block = stride * count;
  for (std::size_t first = 0; first < given.size(); first += block) {
    for (std::size_t step = 1; step < std::min<std::size_t>(max_distance, count); ++step) {
      const auto nearer = [far = static_cast<std::uint8_t>(step)](std::uint8_t own,
                                                                  std::uint8_t other) {
        return std::min(own, std::max(other, far));
      };
      const std::size_t apart = step * stride;
      std::uint8_t* const out = &result[first];
      std::transform(out, out + block - apart, &given[first + apart], out, nearer);
      std::transform(out + apart, out + block, &given[first], out + apart, nearer);
    }
  }
  return result;
}

}  // namespace

VoxelTables::VoxelTables(const Voxels& voxels, const Bricks& bricks) : brick_counts(bricks.size) {
  const VoxelGrid& grid = *voxels.grid;
  const int top =
      std::ranges::max(bricks.ranges, {}, [](const auto& range) { return range[1]; })[1];
  for (int level = 0; voxels.mode == VoxelMode::labels && level <= top; ++level) {
    labels.emplace_back(transfer_at(voxels.transfer, grid.lowest + grid.step * level).colour, 1);
    cap = 1;
  }
  entries_in_level = (entries - 2) / static_cast<float>(std::clamp(top, 1, cap));
  const std::vector<TransferPoint> transfer = transfer_of_mode(voxels);
  const bool is_solid = voxels.mode == VoxelMode::isosurface || voxels.mode == VoxelMode::labels;
  glm::dvec4 sum(0);
  onset = entries;
  colours.reserve(entries + 1);
  for (int entry = 0; entry <= entries; ++entry) {
    const TransferPoint point =
        transfer_at(transfer, grid.lowest + grid.step * entry / entries_in_level);
    if (point.opacity > 0) onset = std::min(onset, static_cast<float>(entry));
    const glm::dvec4 colour(point.colour, 1);
    colours.emplace_back(voxels.mode == VoxelMode::maximum ? colour * double{point.opacity} : sum);
    sum += colour * (is_solid ? 100.0 * point.opacity
                              : -std::log(1 - std::min<double>(point.opacity, 0.9999)));
  }
  const double ramp = value_at_opacity(transfer, 0.75F) - value_at_opacity(transfer, 0.25F);
  noise =
      std::max(static_cast<float>(std::min(0.1 * ramp / grid.step, 1e5)) * entries_in_level, 0.5F);

  distances = visible_bricks(voxels, bricks, 0);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    if (distances[i] != 0) {
      const glm::ivec3 brick =
          glm::ivec3(i, i / brick_counts.x, i / brick_counts.x / brick_counts.y) % brick_counts;
      bounds.add(Box{brick * Bricks::side, glm::min((brick + 1) * Bricks::side, grid.size - 1)});
    }
    distances[i] = distances[i] != 0 ? 0 : max_distance;
  }
  std::size_t stride = 1;
  for (int k = 0; k < 3; stride *= brick_counts[k++])
    distances = spread_along(distances, stride, brick_counts[k]);
  distances.resize(distances.size() + 3);
}

}  // namespace epipole::media
