#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include <limits>
#include <numbers>

namespace epipole {

inline constexpr double pi = std::numbers::pi;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

template <glm::length_t Size, class Number>
bool is_finite(const glm::vec<Size, Number>& v) {
  for (glm::length_t i = 0; i < Size; ++i) {
    if (!std::isfinite(v[i])) return false;
  }
  return true;
}

inline double tan_of_half(double degrees) { return std::tan(glm::radians(degrees) / 2); }

inline glm::dvec3 transform_point(const glm::dmat4& matrix, const glm::dvec3& point) {
  return glm::dvec3(matrix[0]) * point.x + glm::dvec3(matrix[1]) * point.y +
         glm::dvec3(matrix[2]) * point.z + glm::dvec3(matrix[3]);
}

/// Returns a vector along a triangle's normal, twice as long as its area. It is in doubles, as that
/// of a very small or very large triangle would leave a float's range.
inline glm::dvec3 area_vector(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
  return glm::cross(b - a, c - a);
}

/// Returns the matrix that transforms normals, at about unit length. It works for a flattening
/// matrix too.
inline glm::dmat3 normal_matrix(const glm::dmat3& matrix) {
  const glm::dmat3 cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                             glm::cross(matrix[0], matrix[1]));
  const double size =
      glm::length(cofactors[0]) + glm::length(cofactors[1]) + glm::length(cofactors[2]);
  if (size == 0) return glm::dmat3(1);
  return cofactors * ((glm::determinant(matrix) < 0 ? -3 : 3) / size);
}

/// Returns right, up and back, as columns. Where `up` lies along `back`, the top is towards -z.
inline glm::dmat3 axes_facing(const glm::dvec3& back, const glm::dvec3& up) {
  const glm::dvec3 z = glm::normalize(back);
  glm::dvec3 x = glm::cross(glm::normalize(up), z);
  if (glm::length(x) < 1e-9) {
    x = glm::cross(std::abs(z.z) < 0.9 ? glm::dvec3(0, 0, -z.y - z.x) : glm::dvec3(0, 1, 0), z);
  }
  x = glm::normalize(x);
  return {x, glm::cross(z, x), z};
}

/// Turns counter-clockwise as seen from above.
inline glm::dmat3 turn_about_y(double degrees) {
  const double c = std::cos(glm::radians(degrees));
  const double s = std::sin(glm::radians(degrees));
  return {c, 0, -s, 0, 1, 0, s, 0, c};
}

/// Holds an axis-aligned box, which is empty until a point is added.
struct Box {
  glm::dvec3 low{infinity};
  glm::dvec3 high{-infinity};

  void add(const glm::dvec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  void add(const Box& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] bool contains(const glm::dvec3& point) const {
    return glm::all(glm::lessThanEqual(low, point)) && glm::all(glm::lessThanEqual(point, high));
  }
  [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
  [[nodiscard]] glm::dvec3 size() const { return high - low; }
  /// `index` is from 0 to 7.
  [[nodiscard]] glm::dvec3 corner(int index) const {
    return glm::mix(low, high, glm::bvec3(index & 1, index & 2, index & 4));
  }
  /// Returns the box around this one's transformed corners.
  [[nodiscard]] Box transformed(const glm::dmat4& matrix) const {
    Box result;
    for (int i = 0; i < 8 && !empty(); ++i) result.add(transform_point(matrix, corner(i)));
    return result;
  }
};

}  // namespace epipole
