#pragma once

#include "epipole/scene.h"

namespace epipole::ar {

/// Bakes a draw's textures onto a coarser mesh that has the same vertices. Each of its triangles
/// gets vertices of its own, and a square of the new textures. Returns the surface with those.
std::shared_ptr<const Surface> transfer_textures(const Draw& fine, Mesh& coarse);

}  // namespace epipole::ar
