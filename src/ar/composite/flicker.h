#pragma once

#include <glm/ext/vector_int4_sized.hpp>

#include "ar/capture/noise.h"
#include "ar/observe/observer.h"
#include "base/rect.h"

namespace epipole::ar {

/// Gives virtual pixels the noise of the real ones round them. A codec keeps most of one frame's
/// noise for the next, so only as many blocks get new noise as make the two flicker alike.
class Flicker {
 public:
  /// Without a `given` model, the noise is estimated from the footage. With `is_renewed`, all of it
  /// is new in each frame, whatever the footage shows.
  Flicker(const vision::Lens& lens, const std::optional<NoiseModel>& given, bool is_renewed,
          std::uint32_t seed);

  /// Takes the next frame, before anything is drawn into it. `model` holds the virtual pixels.
  void measure(const Image& frame, const Moment& moment, const Rect& model);
  /// Returns the pixel with its noise. Different rows may be given on several threads at once.
  [[nodiscard]] Rgba8 added_to(Rgba8 pixel, int x, int y);

 private:
  /// Holds an earlier frame.
  struct Earlier {
    Image frame;
    vision::BoardPose pose;
    glm::vec3 white{1};
  };
  /// Says how the pixels round the model differ from an earlier frame's.
  struct Change {
    double mean_size = 0;
    glm::dmat3 covariance{0};
    Rgba8 mean_colour{};
    bool moves = false;
  };

  [[nodiscard]] std::optional<Change> change_since(const Earlier& earlier, const Image& frame,
                                                   const Moment& moment,
                                                   const std::vector<glm::dvec2>& pixels) const;
  void follow(const glm::dmat3& covariance);

  vision::Lens lens_;
  bool is_given_;
  bool is_renewed_;
  Grain grain_;
  /// The grain was made for the first of these. The second is the running estimate.
  glm::dmat3 grain_covariance_{0};
  glm::dmat3 covariance_{0};
  Earlier last_;
  /// This frame is old enough for a codec to have renewed its noise.
  Earlier old_;
  /// This counts down the frames for which a codec is still busy with what passed by.
  cv::Mat1b disturbed_;
  std::uint32_t frames_ = 0;
  std::uint32_t seed_;
  /// A block's noise is renewed if its random number is under this part of the range.
  double renewal_ = 1;
  /// This holds each pixel's noise, and the low bits of the last frame that drew it.
  Raster<glm::i8vec4> noise_;
};

}  // namespace epipole::ar
