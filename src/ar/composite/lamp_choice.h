#pragma once

#include "ar/capture/footage_analysis.h"

namespace epipole::ar {

/// Returns the lamp that a job without a map gives, or else that its footage shows, or else the
/// usual one. `first` is the first frame's pose. It tells `on_assumption`. Throws OptionError.
Lamp choose_lamp(const CompositeJob& job, const Rigging& rigging, const vision::BoardPose& first);

/// Returns the unit vector towards a lamp, in the board's coordinates.
glm::dvec3 direction_of(const Lamp& lamp, const vision::BoardPose& first);

}  // namespace epipole::ar
