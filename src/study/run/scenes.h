#pragma once

#include "study/design/protocol.h"

namespace epipole::study {

/// Makes a ball in a frame of bars: red ones along its depth, and blue ones upright. `depth` runs
/// from 0 at the front to 1 at the back, and `seed` moves the ball aside and up. The camera sees
/// `view_angle` degrees from bottom to top.
Frame depth_scene(double depth, std::uint32_t seed, double view_angle);

/// Makes two balls in that frame. The left one is nearer by `lead`, as a part of the frame's depth,
/// which may be negative. `seed` decides their mean depth, and their sizes and places.
Frame pair_scene(double lead, std::uint32_t seed, double view_angle);

/// Makes the scene of a block of ratings. Throws Error.
Frame rated_scene(const Block& block, std::uint32_t seed, const Warn& warn);

}  // namespace epipole::study
