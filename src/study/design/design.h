#pragma once

#include "study/design/protocol.h"

namespace epipole::study {

struct Trial {
  bool is_practice = false;
  std::size_t block = 0;
  std::size_t condition = 0;
  int repetition = 0;
  /// Of all that is random in its scene.
  std::uint32_t seed = 0;
  /// In the slider's units.
  double depth = 0;
  bool is_real_on_left = false;
};

/// A row of a Williams design. Over `count` rows, or twice as many if that is odd, each number
/// stands equally often at each place, and after each other number.
std::vector<std::size_t> williams_row(std::size_t count, std::size_t row);

/// The orders balance at each multiple of so many participants.
int group_size(const Protocol& protocol);

/// In the order in which they are shown. `place` is the participant's, from 1.
std::vector<Trial> trials_for(const Protocol& protocol, int place);

/// As in the results: a depth, "real" or "virtual", the real one's side, or for a rating nothing.
std::string true_value(const Protocol& protocol, const Trial& trial);

}  // namespace epipole::study
