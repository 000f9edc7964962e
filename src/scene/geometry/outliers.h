#pragma once

// Finds the few points or values that lie so far from the rest that a picture or a colour scale
// which held them would show nothing else. The rules are in docs/data.md.

#include <functional>
#include <optional>
#include <span>

#include "base/geometry.h"
#include "epipole/scene.h"

namespace epipole {

struct Outliers {
  /// Every other point is within this box, and no outlier is.
  Box fence;
  /// Of the other points.
  Box bounds;
  /// Points, or in a frame with triangles, the triangles and points that reach outside.
  std::size_t count = 0;
};

/// `bounds` is that of all of the frame's vertices.
std::optional<Outliers> find_outliers(const Frame& frame, const Box& bounds);

/// The bounds of the finite points, but for any outliers.
Box inlier_bounds(const std::vector<glm::vec3>& points);

/// A column of numbers, which may hold NaN for those that are missing.
struct Series {
  std::size_t count = 0;
  std::function<double(std::size_t)> at{};
};

/// Among values from `range.x` to `range.y`. Only the boxes' x is used.
std::optional<Outliers> find_outliers(const Series& values, glm::dvec2 range);

/// The least or the most of the values, if that is a usual mark for no data, such as -9999, and no
/// other value comes near it.
std::optional<double> find_no_data_mark(const Series& values, glm::dvec2 range);

}  // namespace epipole
