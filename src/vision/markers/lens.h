#pragma once

#include <glm/gtc/quaternion.hpp>
#include <string>
#include <vector>

namespace epipole::vision {

/// Takes a board's coordinates to a camera's: x right, y down and z forward, as in OpenCV.
struct BoardPose {
  glm::dquat turn{1, 0, 0, 0};
  glm::dvec3 shift{0};

  /// From OpenCV's rotation vector and translation, and back.
  static BoardPose from_vectors(const glm::dvec3& rotation, const glm::dvec3& translation);
  [[nodiscard]] glm::dvec3 rotation_vector() const;
  [[nodiscard]] glm::dvec3 seen(const glm::dvec3& point) const { return turn * point + shift; }
  /// The camera's place on the board.
  [[nodiscard]] glm::dvec3 eye() const { return glm::inverse(turn) * -shift; }
};

/// A camera's parameters in OpenCV's model. A pixel's middle has whole coordinates, and a ray is
/// (x / z, y / z).
struct Lens {
  glm::ivec2 size{0};
  glm::dvec2 focal{1};
  glm::dvec2 centre{0};
  /// k1, k2, p1, p2 and any that follow.
  std::vector<double> distortion{0, 0, 0, 0, 0};

  /// Without distortion. `degrees` are across the picture's longer side.
  static Lens guessed(glm::ivec2 size, double degrees);
  [[nodiscard]] double degrees() const;

  /// The points are in the camera's coordinates.
  [[nodiscard]] std::vector<glm::dvec2> pixels_of(const std::vector<glm::dvec3>& points) const;
  [[nodiscard]] std::vector<glm::dvec2> rays_of(const std::vector<glm::dvec2>& pixels) const;

  /// For the same picture turned by a quarter. Throws Error if it has terms for prisms or a tilted
  /// sensor.
  [[nodiscard]] Lens turned(bool counter_clockwise) const;
  /// For the same picture at another scale. Throws Error if its shape is another.
  [[nodiscard]] Lens scaled_to(glm::ivec2 other) const;
};

/// OpenCV's YAML, XML or JSON, or ROS's YAML. A file that gives no size has a size of 0. Both throw
/// Error.
Lens read_lens(const std::string& path);
/// `error` is the root mean square of the reprojection error, in pixels.
void write_lens(const std::string& path, const Lens& lens, double error);

}  // namespace epipole::vision
