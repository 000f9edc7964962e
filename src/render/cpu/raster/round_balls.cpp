// This kernel cuts large balls. A row's plane meets a ball in a circle, which is replaced by a
// polygon with one side in each lane. Appending may overwrite a vector past the last segment.

#include "render/cpu/raster/round_balls.h"

#include "base/geometry.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/round_balls.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/segments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

// Holds the corners of a regular polygon in the unit circle. They start on the left, go round by
// the front, and repeat for one more vector so that loads need not wrap.
struct Polygon {
  int sides;
  std::array<float, RoundBall::max_sides + max_lanes + 1> x{};
  std::array<float, RoundBall::max_sides + max_lanes + 1> z{};

  explicit Polygon(int count) : sides(count) {
    for (int i = 0; i < std::ssize(x); ++i) {
      const double angle = 2 * pi * (i % sides) / sides;
      x[i] = static_cast<float>(-std::cos(angle));
      z[i] = static_cast<float>(std::sin(angle));
    }
  }
};

// Projects as SampleGrid::project() does, but leaves out the row.
HWY_INLINE Point project(const SampleGrid& grid, Floats x, Floats z) {
  const Floats q = splat(1.0F) / hn::NegMulAdd(z, splat(grid.perspective), splat(1.0F));
  return {hn::MulAdd(x * q, splat(grid.scale.x), splat(grid.offset.x)), hn::Zero(df),
          hn::Neg(z * q), grid.perspective > 0 ? q : z + splat(grid.nearness_offset)};
}

void slice_round(std::span<const RoundBall> balls, const SampleGrid& grid, const Line& line,
                 float row, Segments& segments) {
  static const std::array polygons{Polygon(8), Polygon(16), Polygon(32),
                                   Polygon(RoundBall::max_sides)};
  // The row's plane is y = through + lean * z.
  const float through = (row - grid.offset.y) / grid.scale.y;
  const float lean = line.rise - through * grid.perspective;
  const float flattening = 1 / std::hypot(1.0F, lean);
  std::size_t count = segments.count;
  for (const RoundBall& ball : balls) {
    const float away = (through + lean * ball.middle.z - ball.middle.y) * flattening;
    if (!ball.reaches(row) || std::abs(away) >= ball.radius) continue;
    const float radius = std::sqrt(ball.radius * ball.radius - away * away);
    const float z = ball.middle.z - lean * away * flattening;
    // Choose enough sides to stay within a quarter of a sample of the circle, up to max_sides.
    const float samples = radius * grid.scale.x / (1 - z * grid.perspective);
    const Polygon& polygon =
        polygons[(samples < 3 ? 0 : 1) + (samples < 13 ? 0 : 1) + (samples < 50 ? 0 : 1)];
    const auto corners_from = [&](int i) __attribute__((always_inline)) {
      return project(grid, hn::MulAdd(load(&polygon.x[i]), splat(radius), splat(ball.middle.x)),
                     hn::MulAdd(load(&polygon.z[i]), splat(radius * flattening), splat(z)));
    };
    for (int i = 0; i < polygon.sides; i += lane_count) {
      const Point from = corners_from(i);
      const Point to = corners_from(i + 1);
      const Floats growth = to.parallax - from.parallax;
      const Floats widest =
          to.x - from.x +
          hn::Max(splat(line.end_shifts[0]) * growth, splat(line.end_shifts[1]) * growth);
      const Mask seen = hn::And(hn::Zero(df) < widest, hn::FirstN(df, polygon.sides - i));
      count = append_segments(from, to, splat(ball.id), seen, count, segments);
    }
  }
  segments.count = count;
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {

HWY_EXPORT(slice_round);

void slice_round(std::span<const RoundBall> balls, const SampleGrid& grid, const Line& line,
                 float row, Segments& segments) {
  HWY_DYNAMIC_DISPATCH(slice_round)(balls, grid, line, row, segments);
}

}  // namespace epipole::cpu
#endif
