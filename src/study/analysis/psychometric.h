#pragma once

#include <span>

#include "epipole/study.h"

namespace epipole::study {

/// Holds the outcome of one forced choice between two things.
struct Choice {
  /// The level is positive, and larger if the choice is easier.
  double level = 1;
  bool is_right = false;
};

/// Returns the chance of a right answer. It rises from a half to 0.98, as a cumulative Gaussian of
/// the level's logarithm.
double chance_of_right(double level, double threshold, double spread);

/// Fits that function by maximum likelihood. There must be at least one choice. The interval takes
/// most of the time.
PsychometricFit fit_psychometric(std::span<const Choice> choices, bool with_interval = true);

}  // namespace epipole::study
