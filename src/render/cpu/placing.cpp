#include "render/cpu/placing.h"

#include "base/geometry.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/placing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Plain loops without branches, which the compiler spreads over each target's lanes.
void place_corners(const glm::dmat4& window_from_mesh, const SampleGrid& stage_grid,
                   std::span<const glm::vec3> positions, const glm::vec3* normals,
                   Vertex* HWY_RESTRICT vertices, Projected* HWY_RESTRICT projected) {
  const glm::dmat4 matrix = window_from_mesh;
  const glm::mat3 turn = normal_matrix(matrix);
  const SampleGrid grid = stage_grid;
  constexpr std::size_t block = 256;
  std::array<std::uint32_t, block> packed{};
  for (std::size_t first = 0; first < positions.size(); first += block) {
    const std::size_t count = std::min(block, positions.size() - first);
    for (std::size_t i = 0; normals != nullptr && i < count; ++i)
      packed[i] = pack_normal(turn * normals[first + i]);
    for (std::size_t i = 0; i < count; ++i) {
      // Doubles, so that a model far from the origin keeps all the precision that it came with.
      const glm::vec3 position =
          glm::clamp(transform_point(matrix, positions[first + i]), -farthest, farthest);
      vertices[first + i] = {position, packed[i]};
      projected[first + i] = grid.project(position);
    }
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(place_corners);

void place_corners(const glm::dmat4& window_from_mesh, const SampleGrid& grid,
                   std::span<const glm::vec3> positions, const glm::vec3* normals, Vertex* vertices,
                   Projected* projected) {
  HWY_DYNAMIC_DISPATCH(place_corners)
  (window_from_mesh, grid, positions, normals, vertices, projected);
}

}  // namespace epipole::cpu
#endif
