#pragma once

#include <glm/ext/vector_int3_sized.hpp>

#include "epipole/ar.h"

namespace epipole::ar {

/// From dark to bright.
using NoiseModel = std::vector<NoiseLevel>;

/// From how pixels vary over frames of one size, where nothing moves. Throws Error if the camera
/// does.
NoiseModel measure_noise(const std::vector<Image>& frames);
/// A rough figure from one picture, from how pixels differ from their neighbours where it is
/// plainest.
NoiseModel noise_in(const Image& picture);

/// Both throw Error.
NoiseModel read_noise(const std::string& path);
void write_noise(const std::string& path, const NoiseModel& model);

/// Makes noise in whole steps that has a model's covariances.
class Grain {
 public:
  /// An empty model makes none.
  Grain(const NoiseModel& model, std::uint32_t seed);

  void next_frame() { ++frame_; }
  /// It depends only on the seed, the frame and its arguments.
  [[nodiscard]] Rgba8 added_to(Rgba8 pixel, int x, int y) const;

 private:
  static constexpr int levels = 64;
  static constexpr std::size_t samples = 2048;

  std::vector<glm::i8vec3> table_;
  std::uint64_t frame_;
};

}  // namespace epipole::ar
