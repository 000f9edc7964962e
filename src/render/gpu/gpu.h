#pragma once

// This is the entry to the OpenGL renderer. docs/internals/gpu.md follows a frame through it.

#include "render/gpu/gl/context.h"
#include "render/targets/render_target.h"

namespace epipole {

/// Makes a renderer that reads its views back, and delivers each view's rows separately. It draws
/// whole crops, whatever the dirty boxes.
std::unique_ptr<Renderer> make_gpu_renderer(std::shared_ptr<gpu::Context> context);

/// Makes a target that draws, post-processes and packs on the device. `display` must outlive it,
/// and must be a hogel display if `double_frustum` is set.
std::unique_ptr<RenderTarget> make_gpu_target(const DisplayModel& display,
                                              std::shared_ptr<gpu::Context> context,
                                              bool double_frustum);

}  // namespace epipole
