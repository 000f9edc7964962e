#pragma once

#include "epipole/resources.h"

namespace epipole::staging {

/// Returns a hash for each triangle, which differs across creases and across seams in any
/// attribute. Anti-aliasing shades a pixel only once if its samples lie on one patch, at about one
/// depth.
std::vector<std::uint8_t> find_patches(const Mesh& mesh);

}  // namespace epipole::staging
