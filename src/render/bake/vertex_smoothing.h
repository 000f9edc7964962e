#pragma once

#include "epipole/resources.h"

namespace epipole {

/// Smooths the sky visibility at the vertices of a triangle mesh, which hides the steps between
/// directions and the noise of rays. Even slopes stay as they are, whatever the shapes of the
/// triangles. Vertices in one place get one value, unless a sharp crease parts them.
void smooth_over_triangles(const Mesh& mesh, std::vector<glm::vec2>& values);

}  // namespace epipole
