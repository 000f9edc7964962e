#pragma once

#include "render/common/renderer.h"

namespace epipole {

/// Makes the renderer that draws on the CPU. Its output does not depend on the number of threads.
std::unique_ptr<Renderer> make_slice_renderer();

}  // namespace epipole
