#include "vision/faces/head.h"

#include <algorithm>
#include <utility>

namespace epipole::vision {

std::optional<Face> FaceFilter::smooth(const std::optional<Face>& face, double seconds) {
  if (face) return Face{centre_.smooth(face->centre, seconds), width_.smooth(face->width, seconds)};
  centre_.forget();
  width_.forget();
  return std::nullopt;
}

Head HeadFollower::follow(const std::optional<Face>& face, glm::ivec2 frame_size, double seconds) {
  constexpr double usual_camera_degrees = 60;
  constexpr double waiting_seconds = 0.5;
  constexpr double fading_seconds = 0.3;
  const double fade = std::exp(-seconds / fading_seconds);
  if (const std::optional<Face> smooth = filter_.smooth(face, seconds)) {
    // The camera faces the viewer, so both of its axes run against theirs.
    const glm::dvec3 seen((glm::dvec2(frame_size) / 2.0 - smooth->centre) *
                              (2 * tan_of_half(usual_camera_degrees) / frame_size.x),
                          -std::log(smooth->width));
    const bool recentres = std::exchange(recentres_, false);
    if (!origin_ || recentres) origin_ = {recentres ? seen.x : 0, seen.y, seen.z};
    if (lost_seconds_ > 0 || recentres) gap_ = place_ - (seen - *origin_);
    gap_ *= fade;
    place_ = seen - *origin_ + gap_;
    lost_seconds_ = 0;
  } else {
    lost_seconds_ += std::max(seconds, 1e-9);
    if (lost_seconds_ > waiting_seconds) place_ *= glm::length(place_) > 1e-3 ? fade : 0;
  }
  return {place_, std::clamp(std::exp(place_.z), 0.5, 2.5)};
}

}  // namespace epipole::vision
