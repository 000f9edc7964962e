// This kernel transforms and projects vertices. Its loops are plain and have no branches, so the
// compiler vectorises them for each target.
//
// It writes exactly one vertex and one projection for each position, so threads may fill
// neighbouring ranges. The two outputs must not overlap.

#include "render/cpu/raster/placing.h"

#include "base/geometry.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/placing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

void place_corners(const glm::dmat4& focal_from_mesh, const SampleGrid& stage_grid,
                   std::span<const glm::vec3> positions, const glm::vec3* normals,
                   Vertex* HWY_RESTRICT vertices, Projected* HWY_RESTRICT projected) {
  const glm::dmat4 matrix = focal_from_mesh;
  const glm::mat3 turn = normal_matrix(matrix);
  const SampleGrid grid = stage_grid;
  constexpr std::size_t block = 256;
  std::array<std::uint32_t, block> packed{};
  std::array<std::array<float, block>, 3> axes;
  std::array<std::array<float, block>, 4> fields;
  constexpr auto limit = static_cast<float>(farthest);
  for (std::size_t first = 0; first < positions.size(); first += block) {
    const std::size_t count = std::min(block, positions.size() - first);
    for (std::size_t i = 0; normals != nullptr && i < count; ++i)
      packed[i] = pack_normal(turn * normals[first + i]);
    for (int k = 0; k < 3; ++k) {
      for (std::size_t i = 0; i < count; ++i) {
        // The sum is in doubles, so that a model far from the origin keeps all its precision.
        const glm::vec3& from = positions[first + i];
        const double sum =
            matrix[0][k] * from.x + matrix[1][k] * from.y + matrix[2][k] * from.z + matrix[3][k];
        const auto rounded = static_cast<float>(sum);
        axes[k][i] = std::min(std::max(rounded, -limit), limit);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Projected point = grid.project({axes[0][i], axes[1][i], axes[2][i]});
      fields[0][i] = point.x;
      fields[1][i] = point.y;
      fields[2][i] = point.parallax;
      fields[3][i] = point.nearness;
    }
    for (std::size_t i = 0; i < count; ++i) {
      vertices[first + i] = {{axes[0][i], axes[1][i], axes[2][i]}, packed[i]};
      projected[first + i] = {fields[0][i], fields[1][i], fields[2][i], fields[3][i]};
    }
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(place_corners);

void place_corners(const glm::dmat4& focal_from_mesh, const SampleGrid& grid,
                   std::span<const glm::vec3> positions, const glm::vec3* normals, Vertex* vertices,
                   Projected* projected) {
  HWY_DYNAMIC_DISPATCH(place_corners)
  (focal_from_mesh, grid, positions, normals, vertices, projected);
}

}  // namespace epipole::cpu
#endif
