#pragma once

#include <optional>
#include <string>

#include "base/geometry.h"
#include "epipole/resources.h"

namespace epipole {

/// Says where the camera stands at one moment. Angles are degrees, as in CameraOptions.
struct CameraKey {
  double time = 0;
  double azimuth = 25;
  double elevation = 12;
  double zoom = 1;
  /// The camera frames the item of this name, or else the whole scene.
  std::string item{};
  /// This replaces the middle of what is framed.
  std::optional<glm::dvec3> focal_point{};
};

/// Moves a view volume through keys, from rest to rest, with no overshoot. Each display then fits
/// its own camera to the volume.
class CameraPath {
 public:
  /// Adds a key, which must be later than the last. `subject` is what it frames.
  void add(const CameraKey& key, const Box& subject);

  [[nodiscard]] bool empty() const { return times_.empty(); }
  [[nodiscard]] double seconds() const { return empty() ? 0 : times_.back(); }
  [[nodiscard]] ViewVolume at(double time) const;
  /// Returns the volume of the closest key, whose depth is the hardest to show.
  [[nodiscard]] ViewVolume closest() const;

 private:
  /// A pose has the centre, the logarithms of the sizes, the azimuth and the elevation.
  using Pose = std::array<double, 8>;

  [[nodiscard]] double slope_at(std::size_t key, std::size_t k) const;

  std::vector<double> times_;
  std::vector<Pose> poses_;
};

}  // namespace epipole
