#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "epipole/ar.h"

namespace epipole::ar {

/// A model's levels run from dark to bright.
using NoiseModel = std::vector<NoiseLevel>;

/// Measures noise from how pixels vary over frames of one size, in places where nothing moves.
/// Throws Error if the camera moves.
NoiseModel measure_noise(const std::vector<Image>& frames);
/// Estimates noise roughly from one picture, by how pixels differ from their neighbours where the
/// picture is plainest.
NoiseModel noise_in(const Image& picture);

/// These read and write a noise model's file. Both throw Error.
NoiseModel read_noise(const std::string& path);
void write_noise(const std::string& path, const NoiseModel& model);

/// Adds noise that has a model's covariances, in whole 8-bit steps.
class Grain {
 public:
  /// An empty model adds no noise.
  Grain(const NoiseModel& model, std::uint32_t seed);

  void next_frame() { ++frame_; }
  /// Returns the pixel with noise. The result depends only on the seed, the frame and the
  /// arguments.
  [[nodiscard]] Rgba8 added_to(Rgba8 pixel, int x, int y) const;

 private:
  static constexpr int levels = 64;
  static constexpr std::size_t samples = 2048;

  std::vector<glm::i8vec3> table_;
  std::uint64_t frame_;
};

}  // namespace epipole::ar
