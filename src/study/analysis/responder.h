#pragma once

#include "study/analysis/psychometric.h"
#include "study/design/seeded_random.h"
#include "study/design/staircase.h"

namespace epipole::study {

/// Simulates one participant. See docs/using/study-analysis.md for what it assumes.
class Responder {
 public:
  Responder(const Protocol& protocol, SeededRandom& random)
      : protocol_(protocol), random_(random), trait_(protocol.spread * random.normal()) {}

  /// Returns an estimate, a rating, 1 for "real", or 1 for a right choice.
  double answer(const Trial& trial) {
    const std::optional<double> expected = protocol_.conditions[trial.condition].expected;
    const double range = protocol_.range;
    if (protocol_.kind == Kind::threshold) {
      constexpr double spread = 0.6;
      const double threshold = expected.value_or(range / 10) * std::exp(trait_);
      return random_.between(0, 1) < chance_of_right(trial.level, threshold, spread) ? 1 : 0;
    }
    if (is_about_realism(protocol_.kind)) {
      const double chance = expected.value_or(0.5);
      const double weight = chance * std::exp(trait_);
      return random_.between(0, 1) < weight / (weight + 1 - chance) ? 1 : 0;
    }
    const double value =
        protocol_.kind == Kind::depth
            ? trial.depth + expected.value_or(range / 10) * std::exp(trait_) * random_.normal()
            : expected.value_or(range / 2) + 0.12 * range * (trait_ + random_.normal());
    return std::clamp(value, 0.0, range);
  }

  /// Answers all trials of a place in the design, and calls take(trial, value) with each.
  template <class Take>
  void take_part(int place, Take take) {
    const std::vector<Trial> trials = trials_for(protocol_, place);
    Outcomes outcomes;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const Trial trial = with_level(protocol_, trials, i, outcomes);
      const double value = answer(trial);
      outcomes[i + 1] = value > 0;
      take(trial, value);
    }
  }

 private:
  const Protocol& protocol_;
  SeededRandom& random_;
  double trait_;
};

}  // namespace epipole::study
