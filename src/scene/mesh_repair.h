#pragma once

#include "epipole/resources.h"

namespace epipole {

/// Gives a valid mesh the form that a Draw promises. Returns how many triangles it dropped.
std::size_t repair(Mesh& mesh);

/// Whether repair() would leave any triangle of this valid mesh.
bool has_sound_triangle(const Mesh& mesh);

/// Merges vertices that are equal in every attribute. The mesh is valid and has indices.
void weld(Mesh& mesh);

}  // namespace epipole
