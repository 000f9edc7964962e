#pragma once

#include <memory>
#include <optional>

#include "epipole/image.h"

namespace epipole::vision {

/// Locates a face, in the picture's pixels.
struct Face {
  glm::dvec2 centre{0};
  double width = 0;
};

/// Follows one face through the frames of a video. It stays with that face while it can see it.
class FaceTracker {
 public:
  FaceTracker() = default;
  FaceTracker(const FaceTracker&) = delete;
  FaceTracker& operator=(const FaceTracker&) = delete;
  virtual ~FaceTracker() = default;

  /// Returns the face in this frame, if one is seen. The result is not smoothed.
  virtual std::optional<Face> track(const Image& frame) = 0;
};

/// Makes a tracker that runs a Haar cascade on the grey picture, with optical flow between its
/// detections. Throws Error if OpenCV's cascade file is missing.
std::unique_ptr<FaceTracker> make_cascade_tracker();

/// Makes Bulbul, Çipiloğlu and Çapın's tracker, which goes by the colour of skin along one row and
/// one column.
std::unique_ptr<FaceTracker> make_colour_tracker();

}  // namespace epipole::vision
