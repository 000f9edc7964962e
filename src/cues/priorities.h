#pragma once

#include "cues/fuzzy/rule_base.h"
#include "cues/names.h"
#include "epipole/cues.h"

namespace epipole::cues {

/// Throws OptionError for an unknown task, or a weight outside 0 to 1.
PerTask read_tasks(const TaskWeights& weights);
/// Throws OptionError unless the nearest and the farthest distance are in order and in range.
void check_distances(glm::dvec2 distances);

/// Gives cues their priorities, by a rule file whose variables are tasks, distances, the scene's
/// suitability and cues.
class CueRules {
 public:
  /// `name` is "default", "thesis" or the path of a file.
  explicit CueRules(const std::string& name);

  /// Returns advice in the order of Cue. A cue that the rules leave out has a priority of 0.
  [[nodiscard]] std::vector<CueAdvice> prioritise(const PerTask& tasks, glm::dvec2 distances,
                                                  const PerCue& suitability) const;

 private:
  void bind_variables();

  fuzzy::RuleBase rules_;
  /// Each input reads this source: a task, or after those the two distances and the suitability.
  std::vector<std::size_t> source_of_input_;
  std::vector<std::size_t> cue_of_output_;
};

}  // namespace epipole::cues
