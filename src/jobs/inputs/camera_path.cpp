#include "jobs/inputs/camera_path.h"

#include <algorithm>

namespace epipole {
namespace {

glm::dmat3 axes_at(double azimuth, double elevation) {
  const double up = glm::radians(elevation);
  return turn_about_y(azimuth) *
         glm::dmat3(1, 0, 0, 0, std::cos(up), -std::sin(up), 0, std::sin(up), std::cos(up));
}

}  // namespace

void CameraPath::add(const CameraKey& key, const Box& subject) {
  const glm::dvec3 seen =
      subject.transformed(glm::dmat4(glm::transpose(axes_at(key.azimuth, key.elevation)))).size();
  // The margin allows for perspective, and for a caption.
  const glm::dvec3 size =
      glm::log((1.2 * seen + 0.1 * seen.z + 1e-3 * glm::length(seen) + 1e-30) / key.zoom);
  const glm::dvec3 centre = key.focal_point.value_or(subject.centre());
  times_.push_back(key.time);
  poses_.push_back(
      {centre.x, centre.y, centre.z, size.x, size.y, size.z, key.azimuth, key.elevation});
}

// The harmonic mean of the neighbouring slopes keeps the curve monotonic, as Fritsch and Butland
// show.
double CameraPath::slope_at(std::size_t key, std::size_t k) const {
  if (key == 0 || key + 1 == times_.size()) return 0;
  const double before = (poses_[key][k] - poses_[key - 1][k]) / (times_[key] - times_[key - 1]);
  const double after = (poses_[key + 1][k] - poses_[key][k]) / (times_[key + 1] - times_[key]);
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

ViewVolume CameraPath::at(double time) const {
  const std::size_t next = std::ranges::upper_bound(times_, time) - times_.begin();
  Pose pose = poses_[next == 0 ? 0 : next - 1];
  for (std::size_t k = 0; next > 0 && next < times_.size() && k < pose.size(); ++k) {
    const double length = times_[next] - times_[next - 1];
    const double t = (time - times_[next - 1]) / length;
    pose[k] += (poses_[next][k] - pose[k]) * t * t * (3 - 2 * t) +
               length * t * (1 - t) * (slope_at(next - 1, k) * (1 - t) - slope_at(next, k) * t);
  }
  const glm::dmat3 axes = axes_at(pose[6], pose[7]);
  return {{pose[0], pose[1], pose[2]},
          glm::exp(glm::dvec3(pose[3], pose[4], pose[5])),
          axes[2],
          axes[1]};
}

ViewVolume CameraPath::closest() const {
  const auto key = std::ranges::min_element(
      poses_, {}, [](const Pose& pose) { return std::max(pose[3], pose[4]); });
  return at(times_[key - poses_.begin()]);
}

}  // namespace epipole
