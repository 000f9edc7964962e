#pragma once

#include <span>

#include "render/cpu/resource_cache.h"
#include "render/cpu/stage.h"

namespace epipole::cpu {

/// Fills the stage's surfaces, lights and environment. Returns each draw's surface. The GPU
/// renderer shares this step and the next.
std::vector<std::uint32_t> stage_surfaces(const Frame& frame, const Window& window,
                                          const Style& style, ResourceCache& cache, Stage& stage);

/// What is in sight of a mesh; all of it if `sight` is null.
void find_part(const std::shared_ptr<const Mesh>& mesh, const glm::dmat4& window_from_mesh,
               const Window& window, const Sight* sight, ResourceCache& cache, MeshPart& part);

/// Then fills its grid, vertices and triangles, reusing their memory. With culling, it leaves
/// out triangles that are out of sight, and the vertices that only those use hold anything.
/// The lines share one window.
void stage_geometry(const Frame& frame, std::span<const std::uint32_t> surface_of_draw,
                    std::span<const ViewLine> lines, glm::ivec2 view_size, const Sight& sight,
                    ResourceCache& cache, Stage& stage);

/// Cuts away what lies at a z above `nearest`. Triangles stay sorted by surface.
void clip_to_near_plane(float nearest, Stage& stage);

}  // namespace epipole::cpu
