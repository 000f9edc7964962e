#pragma once

#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <string>
#include <vector>

namespace epipole::vision {

/// Takes a board's coordinates to a camera's: x right, y down and z forward, as in OpenCV.
struct BoardPose {
  glm::dquat turn{1, 0, 0, 0};
  glm::dvec3 shift{0};

  /// These convert from OpenCV's rotation vector and translation, and back.
  static BoardPose from_vectors(const glm::dvec3& rotation, const glm::dvec3& translation);
  [[nodiscard]] glm::dvec3 rotation_vector() const;
  [[nodiscard]] glm::dvec3 seen(const glm::dvec3& point) const { return turn * point + shift; }
  /// Returns the homography from places on the board, as (x, y, 1), to the camera's rays.
  [[nodiscard]] glm::dmat3 ray_from_place() const {
    const glm::dmat3 axes = glm::mat3_cast(turn);
    return {axes[0], axes[1], shift};
  }
  /// Returns the camera's place in the board's coordinates.
  [[nodiscard]] glm::dvec3 eye() const { return glm::inverse(turn) * -shift; }
};

/// Holds a camera's parameters in OpenCV's model. A pixel's middle has whole coordinates, and a ray
/// is (x / z, y / z).
struct Lens {
  glm::ivec2 size{0};
  glm::dvec2 focal{1};
  glm::dvec2 centre{0};
  /// The coefficients are k1, k2, p1, p2 and any that follow.
  std::vector<double> distortion{0, 0, 0, 0, 0};

  /// Returns a lens without distortion, which sees `degrees` across the picture's longer side.
  static Lens guessed(glm::ivec2 size, double degrees);
  [[nodiscard]] double degrees() const;

  /// The points are in the camera's coordinates.
  [[nodiscard]] std::vector<glm::dvec2> pixels_of(const std::vector<glm::dvec3>& points) const;
  [[nodiscard]] std::vector<glm::dvec2> rays_of(const std::vector<glm::dvec2>& pixels) const;

  /// Returns the lens for the same picture turned by a quarter. Throws Error if the lens has terms
  /// for prisms or a tilted sensor.
  [[nodiscard]] Lens turned(bool counter_clockwise) const;
  /// Returns the lens for the same picture at another size. Throws Error if the shape differs.
  [[nodiscard]] Lens scaled_to(glm::ivec2 other) const;
};

/// Returns where a ray meets the board's plane, or nothing for a ray above the horizon. The matrix
/// is the inverse of BoardPose::ray_from_place().
template <class Number>
std::optional<glm::vec<2, Number>> place_along(glm::vec<2, Number> ray,
                                               const glm::mat<3, 3, Number>& place_from_ray) {
  const glm::vec<3, Number> place = place_from_ray * glm::vec<3, Number>(ray, 1);
  return place.z > 0 ? std::optional(glm::vec<2, Number>(place) / place.z) : std::nullopt;
}

/// Returns the pixels that showed, at the pose `before`, what these rays show of the board's plane
/// at the pose `now`. What was behind the camera is far outside the picture.
std::vector<glm::dvec2> earlier_pixels(const std::vector<glm::dvec2>& rays, const BoardPose& now,
                                       const BoardPose& before, const Lens& lens);

/// Reads OpenCV's YAML, XML or JSON, or ROS's YAML. A file that gives no size has a size of 0.
/// Throws Error.
Lens read_lens(const std::string& path);
/// `error` is the root mean square of the reprojection error, in pixels. Throws Error.
void write_lens(const std::string& path, const Lens& lens, double error);

}  // namespace epipole::vision
