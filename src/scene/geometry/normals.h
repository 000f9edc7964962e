#pragma once

// These functions make normals for valid meshes of triangles that have indices.

#include <span>

#include "epipole/resources.h"

namespace epipole {

/// Scales normals to unit length. Those that have no direction become zero.
void normalise(std::vector<glm::vec3>& normals);

/// Makes the normals that are missing or have no direction, by the crease angle. No triangle may be
/// degenerate.
void complete_normals(Mesh& mesh);

/// Completes the normals of meshes that share a space and a crease angle, so that no seam shows
/// between them. They may have degenerate triangles.
void complete_normals_together(std::span<Mesh* const> meshes);

/// Returns whether meshes in one space give one normal to faces that point different ways.
bool share_a_placeholder_normal(std::span<Mesh* const> meshes);

}  // namespace epipole
