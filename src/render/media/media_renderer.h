#pragma once

#include "render/common/renderer.h"

namespace epipole {

/// Returns a renderer that also draws voxels and splats, on the CPU. `surfaces` draws all else, and
/// a frame without media goes straight to it.
std::shared_ptr<Renderer> with_media(std::shared_ptr<Renderer> surfaces);

}  // namespace epipole
