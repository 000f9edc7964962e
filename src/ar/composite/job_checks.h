#pragma once

#include "epipole/ar.h"
#include "vision/markers/lens.h"

namespace epipole::ar {

/// Returns the job. Throws OptionError if its options are out of range, or contradict one another.
const CompositeJob& validated(const CompositeJob& job);

/// Reads CompositeJob::pose, which may be empty. Throws OptionError.
std::optional<vision::BoardPose> given_pose(const std::vector<double>& numbers);

}  // namespace epipole::ar
