#pragma once

#include <optional>

#include "base/geometry.h"
#include "epipole/resources.h"

namespace epipole::staging {

/// Scans and CAD files are drawn two-sided, as their faces may point either way. But most enclose
/// a volume, perhaps with an open base, and then their own fronts hide their backs from outside.
/// Returns the slab that a ray must cross to meet a back first: empty for a closed mesh, and
/// nothing if backs may show anywhere. An inside-out piece is found at any size. Where a piece
/// passes through itself, about one ray for every two triangles seeks the fold, and may miss a thin
/// one.
std::optional<Box> find_opening(const Mesh& mesh, const Box& bounds);

}  // namespace epipole::staging
