#pragma once

#include "epipole/scene.h"

namespace epipole {

/// Halves edges until none is longer than `longest` metres in the world, without opening cracks.
/// Returns the draw's own mesh if nothing is that long.
std::shared_ptr<const Mesh> tessellate(const Draw& draw, double longest);

/// Returns an upper estimate of the number of triangles that tessellate() would add.
double added_triangles(const Draw& draw, double longest);

}  // namespace epipole
