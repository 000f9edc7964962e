#pragma once

#include "epipole/image.h"
#include "vision/markers/marker_finder.h"

namespace epipole::ar {

/// Until the markers have moved enough to tell.
inline constexpr double usual_shutter = 0.3;

/// How a camera shows things. Colours are linear.
struct Exposure {
  /// Of level white paint, above the black.
  glm::vec3 white{1};
  /// What a lens's flare adds everywhere.
  glm::vec3 black{0};
  /// A Gaussian's deviation in pixels, beyond the blur that compositing has anyway.
  double blur = 0;
  /// The part of a frame's time for which the shutter is open.
  double shutter = usual_shutter;
};

/// Reads it from the markers' paper and ink, frame after frame.
class ExposureMeter {
 public:
  enum class Basis : std::uint8_t { paper, clipped_paper, whole_frame };

  /// With no markers in the sighting, it has only the whole frame to go by.
  const Exposure& measure(const Image& frame, const vision::Sighting& sighting);
  /// Of the last measurement.
  [[nodiscard]] Basis basis() const { return basis_; }

 private:
  void measure_blur(const Image& frame, const vision::Sighting& sighting, Exposure& exposure);

  std::optional<Exposure> last_;
  vision::Sighting last_sighting_;
  /// To fit each edge's variance v against the square s of its movement: the fading sums of 1, s, s
  /// s, v and s v.
  std::array<double, 5> sums_{};
  Basis basis_ = Basis::whole_frame;
};

/// The mean albedo of what the frame shows round a pixel.
glm::vec3 albedo_around(const Image& frame, glm::dvec2 pixel, const Exposure& exposure);

}  // namespace epipole::ar
