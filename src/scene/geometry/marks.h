#pragma once

// Marks are points or lines. These functions hold what the two have in common, and their usual
// sizes.

#include <optional>
#include <span>

#include "scene/geometry/geometry.h"

namespace epipole {

/// This is the largest usual radius of points, as a part of the diagonal of their bounds.
inline constexpr double largest_point_share = 0.012;

/// Returns whether all values are finite. The loop has no early exit, so that it can be vectorised.
template <class Value>
bool all_finite(const std::vector<Value>& values) {
  const std::span numbers(reinterpret_cast<const float*>(values.data()),
                          values.size() * Value::length());
  unsigned wrong = 0;
  for (const float number : numbers) wrong |= std::isfinite(number) ? 0U : 1U;
  return wrong == 0;
}

/// Returns the bounds of the positions, grown by the radius.
Box bounds_of_marks(const Mesh& mesh);

/// Ends a repair: drops the attributes that marks do not take, and mends the others.
void repair_mark_attributes(Mesh& mesh);

/// Returns the diagonal of the points' bounds, without any outliers.
double diagonal_of(const std::vector<glm::vec3>& points);

/// Gives a radius that is large enough for the points of a surface to close up, and small enough to
/// see into those that fill a volume. There is at least one point, and all are finite.
float usual_point_radius(const std::vector<glm::vec3>& points);

/// Gives a radius at which lines of that total length, laid side by side, would cover about a tenth
/// of the picture.
double usual_line_radius(double diagonal, double length);

/// Makes fewer and thicker rods, which hide about as much as rods of at least `min_radius` around
/// all the lines would. Returns nothing if `max_radius` would not let half of them be left out.
std::optional<Mesh> sparse_rods_of(const Mesh& lines, double min_radius, double max_radius);

/// Returns the total length of a mesh's sound lines, scaled by `linear`. It is 0 for any other
/// mesh.
double length_of_lines(const Mesh& mesh, const glm::dmat3& linear = glm::dmat3(1));

}  // namespace epipole
