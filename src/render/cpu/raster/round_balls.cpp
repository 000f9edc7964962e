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

// Chooses enough sides to stay within a quarter of a sample of a circle, up to max_sides.
const Polygon& polygon_for(float samples) {
  static const std::array polygons{Polygon(8), Polygon(16), Polygon(32),
                                   Polygon(RoundBall::max_sides)};
  return polygons[(samples < 3 ? 0 : 1) + (samples < 13 ? 0 : 1) + (samples < 50 ? 0 : 1)];
}

// Lists the other circles that overlap circle `own`, and returns how many there are.
HWY_INLINE std::size_t find_overlapping(Circles& circles, std::size_t own) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < circles.count; i += lanes) {
    const Floats x = load(&circles.x[i]) - splat(circles.x[own]);
    const Floats along = load(&circles.along[i]) - splat(circles.along[own]);
    const Floats reach = load(&circles.radius[i]) + splat(circles.radius[own]);
    const Ints numbers = counting_from(static_cast<int>(i));
    const Mask overlaps = hn::AndNot(
        equal(numbers, splat(static_cast<int>(own))),
        hn::And(x * x + along * along < reach * reach, hn::FirstN(df, circles.count - i)));
    append(numbers, overlaps, &circles.overlapping[count]);
    count += hn::CountTrue(df, overlaps);
  }
  return count;
}

void slice_round(std::span<const RoundBall> balls, const SampleGrid& grid, const Line& line,
                 float row, Circles& circles, Segments& segments) {
  // The row's plane is y = through + lean * z.
  const float through = (row - grid.offset.y) / grid.scale.y;
  const float lean = line.rise - through * grid.perspective;
  const float flattening = 1 / std::hypot(1.0F, lean);
  circles.clear(balls.size());
  for (const RoundBall& ball : balls) {
    const float away = (through + lean * ball.middle.z - ball.middle.y) * flattening;
    if (!ball.reaches(row) || std::abs(away) >= ball.radius) continue;
    const std::size_t i = circles.count++;
    circles.x[i] = ball.middle.x;
    circles.along[i] = ball.middle.z / flattening - lean * away;
    circles.radius[i] = std::sqrt(ball.radius * ball.radius - away * away);
    circles.ids[i] = ball.id;
  }

  // Most of a molecule's atoms lie inside others. The search is quadratic, and pays only if
  // several views share it.
  const bool drops_buried = line.end_shifts[0] != line.end_shifts[1] && circles.count <= 1024;
  std::size_t count = segments.count;
  for (std::size_t own = 0; own < circles.count; ++own) {
    const Polygon& polygon = polygon_for(circles.radius[own] * grid.scale.x /
                                         (1 - circles.along[own] * flattening * grid.perspective));
    const std::size_t others = drops_buried ? find_overlapping(circles, own) : 0;
    const Floats radius = splat(circles.radius[own]);
    for (int i = 0; i < polygon.sides; i += lane_count) {
      std::array<Floats, 2> x;
      std::array<Floats, 2> along;
      for (int k = 0; k < 2; ++k) {
        x[k] = hn::MulAdd(load(&polygon.x[i + k]), radius, splat(circles.x[own]));
        along[k] = hn::MulAdd(load(&polygon.z[i + k]), radius, splat(circles.along[own]));
      }
      const Point from = project(grid, x[0], along[0] * splat(flattening));
      const Point to = project(grid, x[1], along[1] * splat(flattening));
      const Floats growth = to.parallax - from.parallax;
      const Floats widest =
          to.x - from.x +
          hn::Max(splat(line.end_shifts[0]) * growth, splat(line.end_shifts[1]) * growth);
      Mask seen = hn::And(hn::Zero(df) < widest, hn::FirstN(df, polygon.sides - i));
      for (std::size_t k = 0; k < others && any(seen); ++k) {
        const std::int32_t other = circles.overlapping[k];
        const auto distance2 = [&](int end) {
          const Floats across = x[end] - splat(circles.x[other]);
          const Floats back = along[end] - splat(circles.along[other]);
          return across * across + back * back;
        };
        // Even an octagon holds this part of its circle.
        const float inner = 0.92F * circles.radius[other];
        seen = hn::AndNot(hn::Max(distance2(0), distance2(1)) < splat(inner * inner), seen);
      }
      count = append_segments(from, to, splat(circles.ids[own]), seen, count, segments);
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
                 float row, Circles& circles, Segments& segments) {
  HWY_DYNAMIC_DISPATCH(slice_round)(balls, grid, line, row, circles, segments);
}

}  // namespace epipole::cpu
#endif
