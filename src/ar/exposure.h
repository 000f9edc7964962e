#pragma once

#include "epipole/image.h"
#include "vision/marker_finder.h"

namespace epipole::ar {

/// How a camera shows things. Colours are linear.
struct Exposure {
  /// Of level white paint, above the black.
  glm::vec3 white{1};
  /// What a lens's flare adds everywhere.
  glm::vec3 black{0};
  /// A Gaussian's deviation in pixels, beyond the blur that compositing has anyway.
  double blur = 0;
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
  std::optional<Exposure> last_;
  Basis basis_ = Basis::whole_frame;
};

/// The mean albedo of what the frame shows round a pixel.
glm::vec3 albedo_around(const Image& frame, glm::dvec2 pixel, const Exposure& exposure);

}  // namespace epipole::ar
