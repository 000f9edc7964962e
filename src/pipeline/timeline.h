#pragma once

#include "epipole/job.h"

namespace epipole {

/// When in an animation, and where in a turn, each of a job's frames stands.
class Timeline {
 public:
  /// `seconds` is the length of the animation, or 0.
  Timeline(const RenderJob& job, double seconds, bool is_video);

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] double time(std::size_t index) const;
  /// Degrees.
  [[nodiscard]] double turn(std::size_t index) const;

 private:
  int frames_;
  double start_;
  double frame_rate_;
  double seconds_;
  bool turns_;
  /// Of the animation within the frames, if they are fitted to it, or else 0.
  std::size_t cycles_ = 0;
};

inline constexpr int most_frames = 1'000'000;

}  // namespace epipole
