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

/// Says where the viewer's head is, relative to the screen.
struct Head {
  /// Seen from the screen, the head lies in the direction (lean.x, lean.y, 1), with x to the
  /// viewer's right.
  glm::dvec2 lean{0};
  /// The head's distance, divided by its usual distance.
  double distance = 1;

  bool operator==(const Head&) const = default;
};

/// Turns faces into a head that never jumps. The camera must stand in line with the screen's
/// middle. The height and the distance at which the head is first seen are taken as the usual ones.
class HeadFollower {
 public:
  /// Without a face, the head waits a moment and then eases back to rest.
  Head follow(const std::optional<Face>& face, glm::ivec2 frame_size, double seconds);
  /// Takes the next place as straight ahead, at the usual distance.
  void recentre() { recentres_ = true; }

 private:
  FaceFilter filter_;
  /// A place holds the lean, and the logarithm of the distance.
  std::optional<glm::dvec3> origin_;
  glm::dvec3 place_{0};
  /// The offset from where the face says the head is to where it was shown. It fades with time.
  glm::dvec3 gap_{0};
  double lost_seconds_ = infinity;
  bool recentres_ = false;
};

}  // namespace epipole::vision
