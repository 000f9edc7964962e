#pragma once

#include <functional>
#include <glm/glm.hpp>

#include "epipole/resources.h"

namespace epipole {

/// Calls visit(position, linear colour) for points of a mesh's voxels or splats, about `spacing`
/// apart under `matrix`. That suits a display whose own voxels glow, and hide nothing.
void for_each_media_sample(const Mesh& mesh, const glm::dmat4& matrix, double spacing,
                           const std::function<void(const glm::vec3&, const glm::vec3&)>& visit);

}  // namespace epipole
