#pragma once

// Warnings for options that were given, but change nothing for these inputs or this display. Those
// that depend on what a file holds come from its loader.

#include "jobs/outputs/output_names.h"

namespace epipole {

void warn_of_unused_options(const RenderOptions& options, const Display& display, const Warn& warn);

/// For a job whose animation plays for so many seconds, or 0.
void warn_of_unused_options(const RenderJob& job, const OutputNames& names,
                            double animation_seconds, const Warn& warn);

}  // namespace epipole
