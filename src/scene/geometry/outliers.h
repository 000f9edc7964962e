#pragma once

// Finds the few points or values that lie so far from the rest that a picture or a colour scale
// which held them would show nothing else. The rules are in docs/using/data.md.

#include <functional>
#include <optional>
#include <span>

#include "base/geometry.h"
#include "epipole/scene.h"

namespace epipole {

/// Separates the outliers from the other points.
struct Outliers {
  /// This box holds all the other points, and no outlier.
  Box fence;
  /// These are the bounds of the other points.
  Box bounds;
  /// This counts the outlying points or, in a frame with triangles, all primitives that reach
  /// outside. A sky box is an outlier too, but is not counted.
  std::size_t count = 0;
};

/// Finds a frame's outliers, if it has any. `bounds` must be the bounds of all its vertices.
std::optional<Outliers> find_outliers(const Frame& frame, const Box& bounds);

/// Returns the bounds of the finite points, without any outliers.
Box inlier_bounds(const std::vector<glm::vec3>& points);

/// A series is a column of numbers, which may hold NaN for those that are missing.
struct Series {
  std::size_t count = 0;
  std::function<double(std::size_t)> at{};
};

/// Finds the outliers among values from `range.x` to `range.y`. Only the x of the boxes is used.
std::optional<Outliers> find_outliers(const Series& values, glm::dvec2 range);

/// Returns the smallest or the largest value, if that is a usual mark for no data, such as -9999,
/// and no other value comes near it.
std::optional<double> find_no_data_mark(const Series& values, glm::dvec2 range);

}  // namespace epipole
