#pragma once

#include "epipole/resources.h"

/// These functions make closed meshes that are centred on the origin and have texture coordinates.
/// Their axis is y, and lengths are metres. A length that is not positive, or a count outside 3 to
/// 4096, throws Error.
namespace epipole::shapes {

Mesh cube(float side = 1);
/// `radius` reaches the corners of the base.
Mesh prism(int sides = 6, float radius = 0.5F, float height = 1);
Mesh pyramid(int sides = 4, float radius = 0.7F, float height = 1);
/// The torus has 2 * rings * sides triangles. `radius` reaches the middle of the tube.
Mesh torus(float radius = 0.5F, float tube_radius = 0.2F, int rings = 96, int sides = 48);
/// `radius` reaches the tips of the teeth.
Mesh gear(int teeth = 16, float radius = 0.5F, float thickness = 0.15F);
Mesh sphere(float radius = 0.5F, int segments = 96);

}  // namespace epipole::shapes
