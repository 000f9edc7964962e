#include "render/media/media_samples.h"

#include <glm/gtc/quaternion.hpp>

#include "base/colour.h"
#include "epipole/checkpoints.h"
#include "scene/geometry/media.h"

namespace epipole {
namespace {

using VisitSample = std::function<void(const glm::vec3&, const glm::vec3&)>;

void sample_voxels(const Voxels& voxels, const glm::dmat4& matrix, double spacing,
                   const VisitSample& visit) {
  const VoxelGrid& grid = *voxels.grid;
  const std::vector<TransferPoint> transfer = transfer_of_mode(voxels);
  const float most =
      std::max(std::ranges::max(transfer, {}, &TransferPoint::opacity).opacity, 1e-6F);
  std::vector<glm::vec3> colours(0x10000);
  for (std::size_t level = 0; level < colours.size(); ++level) {
    const double value = grid.lowest + grid.step * static_cast<double>(level);
    const TransferPoint point = transfer_at(transfer, value);
    colours[level] = linear_from_srgb(
        (voxels.mode == VoxelMode::labels ? transfer_at(voxels.transfer, value) : point).colour *
        (point.opacity / most));
  }
  const glm::dmat3 steps = glm::dmat3(matrix) * glm::dmat3(grid.axes);
  glm::ivec3 counts;
  for (int k = 0; k < 3; ++k)
    counts[k] =
        static_cast<int>(std::min(glm::length(steps[k]) * (grid.size[k] - 1) / spacing, 1500.0)) +
        2;
  const glm::vec3 stride = glm::vec3(grid.size - 1) / glm::vec3(counts - 1);
  for (int row = 0; row < counts.y * counts.z; ++row) {
    Checkpoints::pass();
    for (int x = 0; x < counts.x; ++x) {
      const glm::vec3 index = glm::vec3(glm::ivec3(x, row % counts.y, row / counts.y)) * stride;
      const glm::ivec3 at = index + 0.5F;
      const glm::vec3& colour =
          colours[grid.levels[(std::size_t{1} * at.z * grid.size.y + at.y) * grid.size.x + at.x]];
      if (colour != glm::vec3(0) && is_unclipped(voxels.clip_planes, grid.axes * index))
        visit(transform_point(matrix, grid.axes * index), colour);
    }
  }
}

// Each splat fills the ellipsoid of its standard deviations.
void sample_splats(const Splats& splats, const glm::dmat4& matrix, double spacing,
                   const VisitSample& visit) {
  for (const Splat& splat : splats.items) {
    const glm::dvec3 middle = transform_point(matrix, splat.position);
    if (!(splat.opacity > 0.1F) || !is_finite(middle) || !is_finite(splat.scale) ||
        !is_finite(splat.rotation))
      continue;
    const glm::vec4& turn = splat.rotation;
    glm::dmat3 axes = glm::dmat3(matrix) *
                      glm::mat3_cast(glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z)));
    glm::ivec3 reach;
    for (int k = 0; k < 3; ++k) {
      axes[k] *= splat.scale[k];
      reach[k] = static_cast<int>(std::min(glm::length(axes[k]) / spacing, 12.0));
    }
    const glm::vec3 colour =
        linear_from_srgb(glm::clamp(splat.colour * std::min(2 * splat.opacity, 1.0F), 0.0F, 1.0F));
    const glm::ivec3 counts = 2 * reach + 1;
    for (int i = 0; i < counts.x * counts.y * counts.z; ++i) {
      const glm::dvec3 offset =
          glm::dvec3(glm::ivec3(i, i / counts.x, i / counts.x / counts.y) % counts - reach) /
          glm::dvec3(glm::max(reach, 1));
      if (glm::dot(offset, offset) <= 1) visit(middle + axes * offset, colour);
    }
  }
}

}  // namespace

void for_each_media_sample(const Mesh& mesh, const glm::dmat4& matrix, double spacing,
                           const VisitSample& visit) {
  if (mesh.voxels) sample_voxels(*mesh.voxels, matrix, spacing, visit);
  if (mesh.splats) sample_splats(*mesh.splats, matrix, spacing, visit);
}

}  // namespace epipole
