#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "epipole/ar.h"

namespace epipole::ar {

/// A model's levels run from dark to bright.
using NoiseModel = std::vector<NoiseLevel>;

/// Measures noise from how pixels vary over frames of one size, in places where nothing moves.
/// Changes of the exposure or the light do not count. Throws Error if the camera moves.
NoiseModel measure_noise(const std::vector<Image>& frames);
/// Estimates noise roughly from one picture, by how pixels differ from their neighbours where the
/// picture is plainest.
NoiseModel noise_in(const Image& picture);

/// These read and write a noise model's file. Both throw Error.
NoiseModel read_noise(const std::string& path);
void write_noise(const std::string& path, const NoiseModel& model);

/// Draws noise that has a model's covariances, in whole 8-bit steps.
class Grain {
 public:
  /// An empty model gives no noise.
  explicit Grain(const NoiseModel& model);

  /// Returns the noise for a pixel. It depends only on the pixel's brightness and on `random`,
  /// whose bits must be evenly spread.
  [[nodiscard]] glm::i8vec3 noise_for(Rgba8 pixel, std::uint32_t random) const {
    return table_[(pixel.r + pixel.g + pixel.b) * levels_ / 768 * samples + random % samples];
  }
  /// Returns the mean size of a channel's change when a pixel's noise is drawn anew.
  [[nodiscard]] double mean_change(Rgba8 pixel) const;

 private:
  static constexpr std::size_t samples = 2048;

  int levels_;
  std::vector<glm::i8vec3> table_;
};

}  // namespace epipole::ar
