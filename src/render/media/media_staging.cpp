#include "render/media/media_staging.h"

namespace epipole::media {
namespace {

// Returns the z of the near plane, which is no closer to the eyes than that part of their distance.
double near_plane_of(const FocalPlane& plane, double least_fraction) {
  return plane.perspective > 0
             ? (1 - std::max(plane.near_fraction, least_fraction)) / plane.perspective
             : infinity;
}

bool is_flattened(const glm::dmat3& matrix) {
  const double volume = glm::length(matrix[0]) * glm::length(matrix[1]) * glm::length(matrix[2]);
  return !(std::abs(glm::determinant(matrix)) > 1e-6 * volume);
}

}  // namespace

void stage_voxels(const Draw& draw, const VoxelTables& tables, MediaJob& job) {
  const Voxels& voxels = *draw.mesh->voxels;
  const FocalPlane& plane = job.views.focal_plane;
  const glm::dmat4 focal_from_mesh = plane.focal_from_world() * draw.world_from_mesh;
  const glm::dmat4 focal_from_index = focal_from_mesh * glm::dmat4(glm::dmat3(voxels.grid->axes));
  if (tables.bounds.empty() || is_flattened(focal_from_index)) return;
  const glm::dmat4 index_from_focal = glm::inverse(focal_from_index);
  const Box box = tables.bounds.transformed(focal_from_index);
  // Very near the eyes, many views would have nothing to share.
  const double near =
      std::min(box.high.z, near_plane_of(plane, job.views.slopes.size() > 2 ? 0.25 : 0));
  if (!(near > box.low.z && glm::length(box.size()) < 1e9)) return;

  std::vector<glm::vec4> planes;
  for (int k = 0; k < 6; ++k) {
    glm::dvec4 face(0, 0, 0, k % 2 == 0 ? tables.bounds.low[k / 2] : -tables.bounds.high[k / 2]);
    face[k / 2] = k % 2 == 0 ? -1 : 1;
    planes.emplace_back(face * index_from_focal);
  }
  for (const glm::vec4& own : voxels.clip_planes)
    planes.emplace_back(glm::dvec4(own) * glm::inverse(focal_from_mesh));
  const double voxel = std::min({glm::length(focal_from_index[0]), glm::length(focal_from_index[1]),
                                 glm::length(focal_from_index[2])});
  constexpr double max_slabs = 4096;
  const double thickness =
      std::max({0.75 * voxel, 0.5 / job.scale().y, (near - box.low.z) / max_slabs});
  const glm::dvec3 light = job.style.key.kind == LightKind::directional
                               ? -job.style.key.direction
                               : job.style.key.position - plane.centre;
  job.voxels.push_back(
      {&voxels, &tables, index_from_focal, std::move(planes), static_cast<float>(near),
       static_cast<float>(thickness), static_cast<int>(std::ceil((near - box.low.z) / thickness)),
       light * plane.axes / (glm::length(light) + 1e-300), static_cast<float>(3 * voxel)});
}

void stage_splats(const Draw& draw, MediaJob& job) {
  const FocalPlane& plane = job.views.focal_plane;
  const glm::dmat4 focal_from_mesh = plane.focal_from_world() * draw.world_from_mesh;
  if (is_flattened(focal_from_mesh)) return;
  // A display's eyes stand much further off than the capture's cameras did, often beyond its walls
  // and its sky. From there, whatever stands well in front of the subject is left out, but for the
  // ground.
  const Box subject = bounds_of(*draw.mesh);
  const double radius = glm::length(glm::dmat3(focal_from_mesh) * subject.size()) / 2;
  const double front = transform_point(focal_from_mesh, subject.centre()).z + 1.25 * radius;
  const Box world = subject.transformed(draw.world_from_mesh);
  const glm::dvec4 floor = glm::dvec4(0, 1, 0, -world.low.y - 0.2 * world.size().y) *
                           glm::inverse(plane.focal_from_world());
  job.splats.push_back({draw.mesh->splats.get(), focal_from_mesh,
                        static_cast<float>(std::min(near_plane_of(plane, 0.02), 1e30)),
                        static_cast<float>(front > 0 ? std::min(front, 1e30) : 1e30),
                        floor / plane.half_height});
}

void group_views(MediaJob& job) {
  // Beyond these differences of slope, slabs show, and splats change their shape and colour.
  constexpr float voxel_spread = 0.4F;
  constexpr float splat_spread = 0.095F;
  constexpr std::size_t max_group = 64;
  const auto max_margin = static_cast<float>(std::max(job.size.x, 256));
  float parallax = 1;
  for (const StagedVoxels& staged : job.voxels) {
    const float far = staged.near - staged.thickness * static_cast<float>(staged.slab_count);
    parallax = std::max({parallax, -job.parallax_at(staged.near), job.parallax_at(far)});
  }
  const float allowed =
      std::min(job.splats.empty() ? voxel_spread : splat_spread, (max_margin - 2) / parallax);
  const std::vector<float>& slopes = job.views.slopes;
  const auto [least, most] = std::ranges::minmax(slopes);
  const bool shares =
      job.style.sharing && slopes.size() > 3 &&
      (std::ranges::is_sorted(slopes) || std::ranges::is_sorted(slopes, std::greater{}));
  // The groups are of equal width, as the widest decides the quality.
  const float width =
      1.001F * (most - least) / std::max(std::ceil((most - least) / (2 * allowed)), 1.0F);
  float widest = 0;
  for (std::size_t first = 0, end = 0; first < slopes.size(); first = end) {
    const auto cell = [&](std::size_t i) {
      return std::floor((slopes[i] - least) / (width + 1e-9F));
    };
    do ++end;
    while (shares && end < std::min(slopes.size(), first + max_group) && cell(end) == cell(first));
    job.groups.push_back({static_cast<int>(first), static_cast<int>(end),
                          (slopes[first] + slopes[end - 1]) / 2,
                          std::abs(slopes[end - 1] - slopes[first]) / 2});
    widest = std::max(widest, job.groups.back().spread);
  }
  job.margin =
      static_cast<int>(widest > 0 && !job.splats.empty() ? max_margin : widest * parallax + 2);
}

}  // namespace epipole::media
