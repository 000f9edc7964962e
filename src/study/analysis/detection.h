#pragma once

// These are the statistics of answers of "real" and "virtual". One participant's answers are alike,
// so each participant counts as one cluster.

#include <map>

#include "epipole/study.h"

namespace epipole::study {

/// Counts the answers of one condition.
struct Tally {
  /// Counts some answers.
  struct Count {
    double real = 0;
    double total = 0;
  };

  Count all{};
  /// The keys are the participants' numbers. It is empty for a table of counts, whose answers are
  /// taken to be independent.
  std::map<std::size_t, Count> by_participant{};

  void add(std::size_t participant, double real, double total = 1);
};

/// Holds Borg's binomial test of a condition.
struct BinomialTest {
  double p = 1;
  /// The smallest significant count, if any is.
  std::optional<std::size_t> critical{};
  bool is_significant = false;
};

/// Returns what the answers are worth as independent ones, by Korn and Graubard's effective sample
/// size. That is their number if nobody answered twice. There must be at least one.
double effective_total(const Tally& tally);
BinomialTest binomial_test(const Tally& given, const TestOptions& options);

/// Compares a virtual condition with a real one, or with chance for a forced choice if `control`
/// is null. Both must have answers. Returns nothing if they come from only one participant.
std::optional<Discrimination> discriminate(const Tally& tally, const Tally* control, double margin);

/// Fills in the corrected p-values and the verdicts of one block's comparisons.
void judge(const std::vector<Discrimination*>& block, double alpha);

}  // namespace epipole::study
