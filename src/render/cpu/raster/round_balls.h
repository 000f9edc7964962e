#pragma once

#include <span>

#include "render/cpu/raster/slicing.h"

namespace epipole::cpu {

/// One that is large enough to show its shape.
struct RoundBall {
  /// Of the polygon in which a row cuts it.
  static constexpr int max_sides = 64;

  glm::vec3 middle;
  float radius;
  TriangleId id;
  /// The rows of samples that may cut it.
  float top;
  float bottom;

  [[nodiscard]] bool reaches(float row) const { return top <= row && row < bottom; }
};

/// Adds the sides that some view sees. `segments` must have room for them.
void slice_round(std::span<const RoundBall> balls, const SampleGrid& grid, const Line& line,
                 float row, Segments& segments);

}  // namespace epipole::cpu
