#pragma once

#include <span>

#include "render/cpu/raster/slicing.h"

namespace epipole::cpu {

/// Describes a ball that is large enough to show its shape.
struct RoundBall {
  /// A row cuts the ball in a polygon with at most this many sides.
  static constexpr int max_sides = 64;

  glm::vec3 middle;
  float radius;
  TriangleId id;
  /// Only the sample rows from `top` up to `bottom` can cut the ball.
  float top;
  float bottom;

  [[nodiscard]] bool reaches(float row) const { return top <= row && row < bottom; }
};

/// Cuts the balls at `row`, and appends the sides that some view sees. `segments` must have room
/// for RoundBall::max_sides from each ball that the row reaches.
void slice_round(std::span<const RoundBall> balls, const SampleGrid& grid, const Line& line,
                 float row, Segments& segments);

}  // namespace epipole::cpu
