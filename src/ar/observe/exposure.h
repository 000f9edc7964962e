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
  /// This is true if the footage has had no colour so far.
  bool is_grey = false;
};

/// Measures the exposure from the markers' paper and ink, frame after frame.
class ExposureMeter {
 public:
  enum class Basis : std::uint8_t { paper, clipped_paper, whole_frame };

  /// `gain` is the factor by which the unchanged parts of the picture have brightened since the
  /// last call. If the first sighting has no markers, the exposure is estimated from the whole
  /// frame. Later ones without markers follow the gain alone.
  Exposure measure(const Image& frame, const vision::Sighting& sighting,
                   glm::vec3 gain = glm::vec3(1));
  /// Returns what the last measurement that saw markers was based on.
  [[nodiscard]] Basis basis() const { return basis_; }

 private:
  Exposure read_markers(const Image& frame, const vision::Sighting& sighting);
  void measure_blur(const Image& frame, const vision::Sighting& sighting, Exposure& exposure);

  std::optional<Exposure> last_;
  glm::vec3 shown_white_{0};
  vision::Sighting last_sighting_;
  /// These fading sums fit each edge's variance v against the square s of its movement. They are
  /// the sums of 1, s, s * s, v and s * v.
  std::array<double, 5> sums_{};
  Basis basis_ = Basis::whole_frame;
  bool has_seen_colour_ = false;
};

/// Returns the mean albedo of what the frame shows round a pixel.
glm::vec3 albedo_around(const Image& frame, glm::dvec2 pixel, const Exposure& exposure);

}  // namespace epipole::ar
