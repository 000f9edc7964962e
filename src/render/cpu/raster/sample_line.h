#pragma once

#include "render/common/stage.h"

namespace epipole::cpu {

// Nearly every kernel reads the stage.
using namespace staging;

/// A view line in sample coordinates.
struct Line {
  float rise = 0;
  /// Samples that a parallax of 1 moves a point down, and to the right in the two end views.
  float row_shift = 0;
  std::array<float, 2> end_shifts{};
  /// The least and the greatest of its views.
  std::array<float, 2> end_slopes{};
};

}  // namespace epipole::cpu
