#pragma once

#include "epipole/scene.h"

namespace epipole::ar {

/// Returns a draw of triangles with about `count` of them, and the same colours. Where seams would
/// stop that, its textures are baked anew onto the coarser shape, without the normal map. The mesh
/// is null if nothing is left.
Draw simplified(const Draw& draw, std::size_t count);

}  // namespace epipole::ar
