#include "pipeline/motion.h"

#include "base/geometry.h"

namespace epipole {

double Motion::turn_at(double time, double rocking_strength) const {
  // The scene rocks this far to either side, which stays within the margin that framing leaves.
  constexpr double rocking_degrees = 6;
  double turn = 0;
  if (turn_period > 0) turn += 360 * std::fmod(time, turn_period) / turn_period;
  if (rocking_period > 0) {
    const double cycles = std::fmod(time, rocking_period) / rocking_period + rocking_phase;
    turn += rocking_degrees * rocking_strength * std::sin(2 * pi * cycles);
  }
  return turn;
}

}  // namespace epipole
