#pragma once

// The OpenGL renderer. docs/gpu.md follows a frame through it.

#include "render/gpu/gl/context.h"
#include "render/targets/render_target.h"

namespace epipole {

/// Reads its views back, and delivers each one's rows by themselves. It draws whole crops, whatever
/// the dirty boxes.
std::unique_ptr<Renderer> make_gpu_renderer(std::shared_ptr<gpu::Context> context);

/// Draws, develops and packs on the device. `display` must outlive it. With `double_frustum`, it
/// must be a hogel display.
std::unique_ptr<RenderTarget> make_gpu_target(const DisplayModel& display,
                                              std::shared_ptr<gpu::Context> context,
                                              bool double_frustum);

}  // namespace epipole
