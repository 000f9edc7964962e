#pragma once

#include "study/design/protocol.h"

namespace epipole::study {

/// Describes one trial of one participant.
struct Trial {
  bool is_practice = false;
  std::size_t block = 0;
  std::size_t condition = 0;
  int repetition = 0;
  /// This seeds all that is random in the trial's scene.
  std::uint32_t seed = 0;
  /// The true depth, in the slider's units.
  double depth = 0;
  /// The right answer to a choice of sides is the real object, or the nearer ball.
  bool is_real_on_left = false;
  /// A condition's trials each have another of the numbers below their count, in a shuffled order.
  std::size_t stratum = 0;
  /// This is the level of a forced choice, once with_level() has set it.
  double level = 0;
};

/// Returns a row of a Williams design. Over `count` rows, or twice as many if that is odd, each
/// number stands equally often at each place, and after each other number.
std::vector<std::size_t> williams_row(std::size_t count, std::size_t row);

/// Returns the number of participants at each multiple of which the orders balance.
int group_size(const Protocol& protocol);

/// Returns a participant's trials in the order in which they are shown. `place` counts from 1.
std::vector<Trial> trials_for(const Protocol& protocol, int place);

/// Returns a trial's true value as the results have it: a depth, "real" or "virtual", or a side. It
/// is empty for a rating.
std::string true_value(const Protocol& protocol, const Trial& trial);

}  // namespace epipole::study
