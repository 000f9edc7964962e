#pragma once

#include "vision/faces/adaptive_filter.h"
#include "vision/faces/face_tracker.h"

namespace epipole::vision {

/// Smooths a tracker's faces.
class FaceFilter {
 public:
  std::optional<Face> smooth(const std::optional<Face>& face, double seconds);

 private:
  // Speeds are in pixels a second. The width is noisier, and changes more slowly.
  AdaptiveFilter<glm::dvec2> centre_{0.6, 0.05};
  AdaptiveFilter<double> width_{0.3, 0.02};
};

struct Head {
  /// From the screen, it lies in the direction (lean.x, lean.y, 1), with x to the viewer's right.
  glm::dvec2 lean{0};
  /// Over the usual one.
  double distance = 1;

  bool operator==(const Head&) const = default;
};

/// From faces in a camera that stands in line with the screen's middle, to a head that never jumps.
/// The height and the distance at which it is first seen are taken as the usual ones.
class HeadFollower {
 public:
  /// Without a face, the head waits a moment and then eases back to rest.
  Head follow(const std::optional<Face>& face, glm::ivec2 frame_size, double seconds);
  /// Takes the next place as straight ahead, at the usual distance.
  void recentre() { recentres_ = true; }

 private:
  FaceFilter filter_;
  /// Places are the lean, and the logarithm of the distance.
  std::optional<glm::dvec3> origin_;
  glm::dvec3 place_{0};
  /// From where the face says the head is to where it was shown; it fades.
  glm::dvec3 gap_{0};
  double lost_seconds_ = infinity;
  bool recentres_ = false;
};

}  // namespace epipole::vision
