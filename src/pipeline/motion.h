#pragma once

#include "epipole/frame_loop.h"

namespace epipole {

/// One cycle of rocking takes this long where a clock drives it.
inline constexpr double rocking_seconds = 3;

/// Returns the motion of a picture whose time is counted in frames. A turn and a cycle of rocking
/// take the given numbers of frames, and 0 leaves one out. Rocking starts at one end, so that even
/// two frames differ.
inline Motion motion_over_frames(int turn_frames, int rocking_frames) {
  return {.turn_period = static_cast<double>(turn_frames),
          .rocking_period = rocking_frames > 1 ? static_cast<double>(rocking_frames) : 0,
          .rocking_phase = -0.25};
}

}  // namespace epipole
