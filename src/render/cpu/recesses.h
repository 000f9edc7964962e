#pragma once

#include <array>
#include <span>

#include "epipole/image.h"

namespace epipole::cpu {

/// What becomes of pixels that lie farther than their surroundings.
struct RecessChange {
  enum class Kind { darken, light };

  Kind kind;
  float strength;
};

/// A row's pixels, and how much farther each is than its surroundings. One value before each and
/// `most_lanes` after it must be readable.
struct RecessRow {
  const Rgba8* colours;
  const float* recesses;
};

/// Writes the pixels that change in the middle one of three rows. `is_inner` says that the other
/// two lie within the picture.
void change_recesses(const std::array<RecessRow, 3>& rows, bool is_inner, RecessChange change,
                     std::span<Rgba8> out);

}  // namespace epipole::cpu
