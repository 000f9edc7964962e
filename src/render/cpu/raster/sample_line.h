#pragma once

#include "render/common/stage.h"

namespace epipole::cpu {

// Nearly every kernel reads the stage.
using namespace staging;

/// Describes a view line in sample coordinates.
struct Line {
  float rise = 0;
  /// A parallax of 1 moves a point down by `row_shift` samples, and to the right by `end_shifts`
  /// samples in the two end views.
  float row_shift = 0;
  std::array<float, 2> end_shifts{};
  /// These are the smallest and the largest slope of the line's views.
  std::array<float, 2> end_slopes{};
};

}  // namespace epipole::cpu
