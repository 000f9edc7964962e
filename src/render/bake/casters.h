#pragma once

// These functions decide what stands in the way of light.

#include "base/geometry.h"
#include "epipole/scene.h"

namespace epipole {

/// Returns whether a draw blocks light, which glass does not.
bool blocks_light(const Draw& draw);

/// Returns whether a draw gives off light, as a bulb, a lampshade or a sky box does.
bool glows(const Draw& draw);

/// Returns whether one-sided faces line the bounds and face inwards, as those of a room or a sky
/// box do. The camera sees through such walls from outside, so light must pass them too.
bool is_walled_in(const std::vector<Draw>& draws, const Box& bounds);

/// Returns whether two lists of draws block the same light.
bool same_casters(const std::vector<Draw>& one, const std::vector<Draw>& other);

}  // namespace epipole
