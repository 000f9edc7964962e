#include "viewer/session/live_source.h"

#include "base/geometry.h"
#include "scene/compare.h"
#include "viewer/desktop/desktop.h"

namespace epipole::viewer {

bool LiveSource::advance() {
  const bool is_held = is_paused_ && has_frame_ && !source_.is_live();
  if (seconds_now() < due_ || (is_held && !std::exchange(has_jumped_, false))) return false;
  const std::optional<Stamp> before = has_frame_ ? source_.stamp() : std::nullopt;
  if (has_frame_ && !is_paused_) time_ = seconds_now() - start_;
  if (has_frame_) source_.seek(time_);
  const bool fresh = source_.advance(0);
  if (!has_frame_) start_ = seconds_now();
  has_frame_ |= fresh;
  if (fresh) is_repeat_ = same_frame(std::exchange(last_, source_.frame()), source_.frame());
  if (fresh && !is_repeat_) changed_at_ = seconds_now();
  if (!source_.is_live())
    due_ = std::max(seconds_now(),
                    due_ + seconds_between(before, source_.stamp())
                               .value_or(source_.animation_seconds() > 0 ? 1.0 / 60 : 0.1));
  return fresh;
}

void LiveSource::seek(double seconds) {
  time_ = seconds;
  start_ = seconds_now() - seconds;
  has_jumped_ = true;
}

void LiveSource::pause(bool is_paused) {
  if (std::exchange(is_paused_, is_paused) && !is_paused) seek(time_);
}

double LiveSource::seconds_to_wait() const {
  if (source_.has_ended() || (is_paused_ && !has_jumped_ && !source_.is_live())) return infinity;
  if (!source_.is_live()) return due_ - seconds_now();
  // A host whose scene stands still is asked less often.
  constexpr double moving_poll_seconds = 0.004;
  constexpr double still_poll_seconds = 0.03;
  return seconds_now() - changed_at_ < 1 ? moving_poll_seconds : still_poll_seconds;
}

}  // namespace epipole::viewer
