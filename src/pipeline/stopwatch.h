#pragma once

#include <functional>
#include <optional>

#include "cues/planner.h"

namespace epipole {

/// Times frames under different plans. A machine's speed drifts from second to second, so each plan
/// takes turns with the first one, and only their ratio counts.
class Stopwatch {
 public:
  /// `draw(plan, number)` draws a frame and gives its milliseconds; the number is new each time.
  explicit Stopwatch(std::function<double(const cues::Plan&, int)> draw) : draw_(std::move(draw)) {}

  /// Milliseconds a frame, without the work that is done only once.
  double measure(const cues::Plan& plan);

 private:
  double time(const cues::Plan& plan) { return draw_(plan, frames_++); }

  std::function<double(const cues::Plan&, int)> draw_;
  std::optional<cues::Plan> first_;
  double first_time_ = 0;
  int frames_ = 0;
};

}  // namespace epipole
