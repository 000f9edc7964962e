#pragma once

#include "base/geometry.h"
#include "render/renderer.h"

namespace epipole {

/// Whether a light with a position stands far enough outside `bounds` for one map to hold them.
bool can_cast_shadows(const Light& light, const Box& bounds);

/// Draws what `light` sees of the casters, which lie within `bounds`.
ShadowMap make_shadow_map(const Frame& casters, const Box& bounds, const Light& light,
                          Renderer& renderer);

}  // namespace epipole
