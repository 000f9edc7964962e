#pragma once

#include "display/display_model.h"
#include "jobs/outputs/output_names.h"

namespace epipole {

/// Writes the JSON that places a volume's slices, and returns its name. `focal_plane` is that of
/// the first frame, and `up` is the models' upward axis. See docs/using/volumes-and-prints.md.
/// Throws Error.
std::string describe_volume(const RenderJob& job, const OutputNames& names, Outputs& outputs,
                            const FocalPlane& focal_plane, const std::string& up,
                            std::size_t frames);

}  // namespace epipole
