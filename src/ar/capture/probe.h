#pragma once

#include "epipole/ar.h"

namespace epipole::ar {

/// Returns the latitude-longitude map of the job's probe. The map's middle is the way that the
/// camera looks; for one that looks straight up, it is towards the bottom of the picture. What a
/// fisheye does not see gets the mean of what it does, darkened below the horizon. Throws
/// OptionError.
HdrImage unwrap(const HdrImage& picture, const MergeJob& job);

}  // namespace epipole::ar
