#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "base/geometry.h"

namespace epipole::vision {

/// Smooths values with Casiez, Roussel and Vogel's one-euro filter. That is a low pass whose
/// cut-off rises with speed, so that it steadies what is still and keeps up with what moves.
template <class Value>
class AdaptiveFilter {
 public:
  /// `min_hertz` is the cut-off at rest, and a speed of one unit a second adds `hertz_for_speed`.
  AdaptiveFilter(double min_hertz, double hertz_for_speed)
      : min_hertz_(min_hertz), hertz_for_speed_(hertz_for_speed) {}

  /// `seconds` have passed since the last value.
  Value smooth(const Value& value, double seconds) {
    if (!last_) last_ = value;
    const auto share = [&](double hertz) { return 1 - 1 / (1 + 2 * pi * hertz * seconds); };
    constexpr double speed_hertz = 1;
    speed_ = glm::mix(speed_, (value - *last_) / std::max(seconds, 1e-4), share(speed_hertz));
    last_ = glm::mix(*last_, value, share(min_hertz_ + hertz_for_speed_ * glm::length(speed_)));
    return *last_;
  }

  void forget() {
    last_.reset();
    speed_ = Value(0);
  }

 private:
  double min_hertz_;
  double hertz_for_speed_;
  std::optional<Value> last_;
  Value speed_{0};
};

}  // namespace epipole::vision
