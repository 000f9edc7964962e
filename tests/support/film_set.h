#pragma once

#include <array>
#include <functional>
#include <glm/glm.hpp>
#include <random>

#include "epipole/image.h"
#include "support/folder.h"

namespace epipole::test {

/// A sheet from `epipole ar marker` on a brown table, filmed by a camera with barrel distortion. It
/// shares no geometry with the code that it tests.
class FilmSet {
 public:
  /// Takes the board's coordinates to the camera's, as in OpenCV.
  struct Pose {
    glm::dmat3 turn;
    glm::dvec3 shift;

    /// Looks at the board's middle, from so many degrees round it and above it.
    static Pose facing(double azimuth, double elevation, double distance);
    static Pose from_vectors(const std::array<double, 6>& numbers);
  };

  FilmSet(const std::string& marker, glm::ivec2 size);

  [[nodiscard]] glm::dvec2 pixel_of(const Pose& pose, const glm::dvec3& point) const;
  /// The board's place that a pixel shows.
  [[nodiscard]] glm::dvec2 place_at(const Pose& pose, glm::dvec2 pixel) const;
  /// `noise` is a deviation in steps of 255.
  Image shoot(const Pose& pose, double noise = 0);
  /// As VideoWriter does, at 30 frames a second. `edit` may change each frame.
  void film(const std::string& path, const std::vector<Pose>& poses, double noise,
            const std::function<void(int, Image&)>& edit = {});
  /// As OpenCV's YAML.
  [[nodiscard]] std::string calibration() const;
  [[nodiscard]] double focal() const { return 0.9 * size_.x; }

  /// Linear, of the paper.
  glm::vec3 paper{0.7F};

 private:
  static constexpr double k1 = -0.15;

  glm::ivec2 size_;
  Image sheet_;
  std::mt19937 random_{1};
};

}  // namespace epipole::test
