#pragma once

#include <array>
#include <span>

#include "epipole/image.h"

namespace epipole::cpu {

/// Says what becomes of pixels that lie farther than their surroundings.
struct UnsharpChange {
  enum class Kind { darken, light };

  Kind kind;
  float strength;
};

/// Points to a row's pixels, and to how much farther each is than its surroundings. One value
/// before each array and `max_lanes` after it must be readable.
struct UnsharpRow {
  const Rgba8* colours;
  const float* depth_excesses;
};

/// Writes the pixels that change in the middle one of three rows. `is_inner` says that the other
/// two lie within the picture.
void apply_unsharp_mask(const std::array<UnsharpRow, 3>& rows, bool is_inner, UnsharpChange change,
                        std::span<Rgba8> out);

}  // namespace epipole::cpu
