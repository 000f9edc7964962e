#pragma once

// These functions warn of options that were given, but change nothing for these inputs or this
// display. Warnings that depend on what a file holds come from its loader.

#include "jobs/outputs/output_names.h"

namespace epipole {

void warn_of_unused_options(const RenderOptions& options, const Display& display, const Warn& warn);

/// `animation_seconds` is the length of the job's animation, or 0 if none plays.
void warn_of_unused_options(const RenderJob& job, const OutputNames& names,
                            double animation_seconds, const Warn& warn);

}  // namespace epipole
