#pragma once

#include "epipole/image.h"

namespace epipole::cpu {

/// Says how the radius of the blur follows from depth.
struct FocusBlur {
  /// This is the radius across and down, in pixels, for a parallax of `widest` or more.
  glm::vec2 most;
  float widest;
  /// This is FocalPlane::perspective.
  float perspective;
};

/// Writes the rows from `first` up to `end` of `out`, which must not be `sharp`. Each pixel spreads
/// over its own radius, but a farther one never spreads over a sharper, nearer one.
void blur_rows(const Image& sharp, const Raster<float>& depth, const FocusBlur& blur, int first,
               int end, Image& out);

}  // namespace epipole::cpu
