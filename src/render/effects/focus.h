#pragma once

#include "epipole/image.h"

namespace epipole::cpu {

struct FocusBlur {
  /// The radius across and down, in pixels, for a parallax of `widest` or more.
  glm::vec2 most;
  float widest;
  /// Of the focal plane.
  float perspective;
};

/// Writes the rows from `first` up to `end` of `out`, which is not `sharp`. Each pixel spreads over
/// its own radius, but a farther one never over a sharper, nearer one.
void blur_rows(const Image& sharp, const Raster<float>& depth, const FocusBlur& blur, int first,
               int end, Image& out);

}  // namespace epipole::cpu
