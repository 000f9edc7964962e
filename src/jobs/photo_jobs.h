#pragma once

// These are the parts of `render` that only photos have.

#include "epipole/job.h"

namespace epipole {

/// Returns true if the scene's one input is a folder, and not that of a scan or a capture.
bool names_a_folder(const SceneOptions& scene);

/// Runs the job for each photo and clip in its folder. A bad file gets a warning, and the rest are
/// done. Then it throws Error if any was bad.
RenderReport convert_folder(const RenderJob& job, const Warn& warn);

}  // namespace epipole
