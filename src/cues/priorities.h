#pragma once

#include "cues/fuzzy/rule_base.h"
#include "cues/names.h"
#include "epipole/cues.h"

namespace epipole::cues {

/// Throws OptionError for an unknown task, or a weight outside 0 to 1.
PerTask read_tasks(const TaskWeights& weights);
/// Throws OptionError.
void check_distances(glm::dvec2 distances);

/// A rule file whose variables are tasks, distances, the scene's suitability and cues.
class CueRules {
 public:
  /// "default", "thesis" or a file.
  explicit CueRules(const std::string& name);

  /// In the order of Cue. A cue that the rules leave out has a priority of 0.
  [[nodiscard]] std::vector<CueAdvice> prioritise(const PerTask& tasks, glm::dvec2 distances,
                                                  const PerCue& suitability) const;

 private:
  void bind_variables();

  fuzzy::RuleBase rules_;
  /// For each input: a task, or after those the two distances and the suitability.
  std::vector<std::size_t> source_of_input_;
  std::vector<std::size_t> cue_of_output_;
};

}  // namespace epipole::cues
