#pragma once

#include <functional>

#include "render/common/depth_view.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// Draws all of a DepthView's views into an atlas, with `columns` of them in a row.
using DrawDepths = std::function<void(const DepthView& view, int columns, ViewAtlas& atlas)>;

}  // namespace epipole::gpu
