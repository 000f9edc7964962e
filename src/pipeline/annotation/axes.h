#pragma once

#include "epipole/annotations.h"
#include "pipeline/annotation/canvas.h"

namespace epipole {

/// Returns the width of the widest text among a scale's ticks.
float widest_tick(const Scale& scale, const Canvas& canvas);

/// Returns the room that axes need outside their box: to the left, above, to the right and below.
glm::vec4 room_for(const Axes& axes, const Canvas& canvas);

/// Draws the box's far edges, and ticks and titles along its lowest and leftmost ones. With
/// `has_grid`, the far faces get a line for each tick.
void draw(const Axes& axes, bool has_grid, Canvas& canvas);

}  // namespace epipole
