#pragma once

#include <span>

#include "render/common/resource_cache.h"
#include "render/common/stage.h"

namespace epipole::staging {

/// Fills the stage's surfaces, lights and environment. Returns each draw's surface. Without
/// `is_shaded`, only depth will be drawn.
std::vector<std::uint32_t> stage_surfaces(const Frame& frame, const FocalPlane& focal_plane,
                                          const Style& style, bool is_shaded, ResourceCache& cache,
                                          Stage& stage);

/// Finds the part of a mesh within the cull volume, or all of it if `cull_volume` is null.
void find_part(const std::shared_ptr<const Mesh>& mesh, const glm::dmat4& focal_from_mesh,
               const FocalPlane& focal_plane, const CullVolume* cull_volume, ResourceCache& cache,
               MeshPart& part);

}  // namespace epipole::staging
