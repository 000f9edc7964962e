#pragma once

#include <span>

#include "render/cpu/raster/sample_line.h"

namespace epipole::cpu {

/// Focal-plane coordinates are clamped to this, so that a product of two is a finite float.
inline constexpr double farthest = 1e12;

/// Gives each position a vertex and a projection. `normals` may be null.
void place_corners(const glm::dmat4& focal_from_mesh, const SampleGrid& grid,
                   std::span<const glm::vec3> positions, const glm::vec3* normals, Vertex* vertices,
                   Projected* projected);

}  // namespace epipole::cpu
