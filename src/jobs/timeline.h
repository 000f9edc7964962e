#pragma once

#include "base/option_ranges.h"
#include "epipole/job.h"
#include "pipeline/motion.h"

namespace epipole {

/// Says when in an animation, and where in a turn, each of a job's frames stands.
class Timeline {
 public:
  /// `seconds` is the length of the animation, or 0.
  Timeline(const RenderJob& job, double seconds, bool is_video);

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] double time(std::size_t index) const;
  /// Returns the scene's motion, whose unit of time is one frame.
  [[nodiscard]] Motion motion() const {
    return motion_over_frames(turns_ ? frames_ : 0, rocking_frames());
  }
  /// A stream brings its own motion, and so does not rock.
  [[nodiscard]] int rocking_frames() const { return is_stream_ ? 0 : frames_; }

 private:
  int frames_;
  double start_;
  double frame_rate_;
  double seconds_;
  bool turns_;
  bool is_stream_;
  /// The number of the animation's cycles in the frames, if they are fitted to it, or else 0.
  std::size_t cycles_ = 0;
};

}  // namespace epipole
