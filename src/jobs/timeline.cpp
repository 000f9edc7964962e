#include "jobs/timeline.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "jobs/inputs/input_source.h"

namespace epipole {

Timeline::Timeline(const RenderJob& job, double seconds, bool is_video)
    : frames_(job.frames),
      start_(job.scene.time.value_or(0)),
      frame_rate_(job.frame_rate),
      seconds_(seconds),
      turns_(job.options.camera.turntable),
      is_stream_(has_stream(job.scene)) {
  constexpr double turning_seconds = 6;
  if (job.fits_frames && (seconds > 0 || is_video)) {
    const double length =
        seconds == 0
            ? (turns_ ? turning_seconds : rocking_seconds)
            : seconds * (turns_ ? std::max(std::round(turning_seconds / seconds), 1.0) : 1);
    const double count = std::max(std::round(length * frame_rate_), 1.0);
    if (count > max_frames)
      fail("the animation's {} frames are past the limit of {}; give --frames", count, max_frames);
    frames_ = static_cast<int>(count);
  }
  if (seconds > 0 && (job.loop || job.fits_frames))
    cycles_ =
        static_cast<std::size_t>(std::clamp(std::round(frames_ / frame_rate_ / seconds), 1.0, 1e9));
}

double Timeline::time(std::size_t index) const {
  if (cycles_ == 0) return start_ + static_cast<double>(index) / frame_rate_;
  return start_ + seconds_ * static_cast<double>(index * cycles_ % frames_) / frames_;
}

}  // namespace epipole
