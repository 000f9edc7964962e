#pragma once

#include <optional>

#include "render/common/renderer.h"

namespace epipole::cpu {

/// Draws a photo that is seen from its own viewpoint. Each row of it is already a cut, with its
/// colours in order, so a view only stretches pieces of that row. Returns nothing, and draws
/// nothing, for any other frame, camera or style.
std::optional<DrawStats> draw_photo_rows(const Frame& frame, const Rig& rig, const Style& style,
                                         ViewSink& sink, const PixelMask& pixel_mask);

}  // namespace epipole::cpu
