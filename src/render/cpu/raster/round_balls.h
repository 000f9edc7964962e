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

/// Holds the circles in which a row's plane cuts balls. `along` is measured within that plane.
struct Circles {
  Buffer<float> x;
  Buffer<float> along;
  Buffer<float> radius;
  Buffer<TriangleId> ids;
  /// This lists the circles that overlap one of them.
  Buffer<std::int32_t> overlapping;
  std::size_t count = 0;

  void clear(std::size_t room) {
    count = 0;
    for (Buffer<float>* field : {&x, &along, &radius}) field->reserve(room);
    for (Buffer<std::int32_t>* field : {&ids, &overlapping}) field->reserve(room);
  }
};

/// Cuts the balls at `row`, and appends the sides that some view sees. `segments` must have room
/// for RoundBall::max_sides from each ball that the row reaches. `circles` is scratch memory.
void slice_round(std::span<const RoundBall> balls, const SampleGrid& grid, const Line& line,
                 float row, Circles& circles, Segments& segments);

}  // namespace epipole::cpu
