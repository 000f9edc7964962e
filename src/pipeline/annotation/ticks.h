#pragma once

#include "epipole/annotations.h"

namespace epipole {

/// Marks one round value of a scale.
struct Tick {
  double value;
  std::string text;
};

/// Returns the ticks within a scale's range, from the least. There are at most about `most`, and at
/// least one. Steps are 1, 2 or 5 times a power of ten.
std::vector<Tick> ticks_of(const Scale& scale, double most);

/// Returns the largest of 1, 2 or 5 times a power of ten that is at most `length`.
Tick round_length(double length);

}  // namespace epipole
