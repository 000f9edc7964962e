#pragma once

#include "epipole/image.h"
#include "vision/markers/marker_finder.h"

namespace epipole::ar {

/// This shutter is assumed until the markers have moved enough to measure it.
inline constexpr double usual_shutter = 0.3;

/// Describes how a camera records the scene. Colours are linear.
struct Exposure {
  /// The colour of level white paint, with the black level taken off.
  glm::vec3 white{1};
  /// The black level, which a lens's flare adds everywhere.
  glm::vec3 black{0};
  /// A Gaussian's standard deviation in pixels, beyond the blur that compositing has anyway.
  double blur = 0;
  /// The part of a frame's time for which the shutter is open.
  double shutter = usual_shutter;
};

/// Measures the exposure from the markers' paper and ink, frame after frame.
class ExposureMeter {
 public:
  enum class Basis : std::uint8_t { paper, clipped_paper, whole_frame };

  /// If the sighting has no markers, the exposure is estimated from the whole frame.
  const Exposure& measure(const Image& frame, const vision::Sighting& sighting);
  /// Returns what the last measurement was based on.
  [[nodiscard]] Basis basis() const { return basis_; }

 private:
  void measure_blur(const Image& frame, const vision::Sighting& sighting, Exposure& exposure);

  std::optional<Exposure> last_;
  vision::Sighting last_sighting_;
  /// These fading sums fit each edge's variance v against the square s of its movement. They are
  /// the sums of 1, s, s * s, v and s * v.
  std::array<double, 5> sums_{};
  Basis basis_ = Basis::whole_frame;
};

/// Returns the mean albedo of what the frame shows round a pixel.
glm::vec3 albedo_around(const Image& frame, glm::dvec2 pixel, const Exposure& exposure);

}  // namespace epipole::ar
