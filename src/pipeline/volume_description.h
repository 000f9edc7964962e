#pragma once

#include "display/display_model.h"
#include "pipeline/output_names.h"

namespace epipole {

/// Writes the JSON that places a volume's slices, and returns its name. `window` is that of the
/// first frame. See docs/volumes-and-prints.md. Throws Error.
std::string describe_volume(const RenderJob& job, const OutputNames& names, Outputs& outputs,
                            const Window& window, std::size_t frames);

}  // namespace epipole
