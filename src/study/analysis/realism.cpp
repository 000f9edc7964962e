#include "study/analysis/realism.h"

#include <algorithm>

#include "study/analysis/detection.h"
#include "study/analysis/statistics.h"

namespace epipole::study {
namespace {

Tally tally_of(const ConditionAnswers& condition) {
  Tally tally;
  if (condition.counts)
    tally.all = {static_cast<double>(condition.counts->first),
                 static_cast<double>(condition.counts->second)};
  for (const Answer& answer : condition.answers) tally.add(answer.participant, answer.value);
  return tally;
}

// A table that does not say which conditions are real is read by their names.
bool is_real(const ConditionAnswers& condition) {
  if (!condition.truth.empty()) return condition.truth == "r";
  const std::string name = lower_case(condition.name);
  const auto words = split(name, " _-,()");
  return std::ranges::count(words, "time") == 0 &&
         std::ranges::find_first_of(words, std::array{"real", "control"}) != words.end();
}

std::optional<std::size_t> control_of(const BlockAnswers& block, const TestOptions& options,
                                      const Note& note) {
  std::vector<std::string> names;
  std::vector<std::size_t> real;
  for (const ConditionAnswers& condition : block.conditions) {
    if (is_real(condition)) real.push_back(names.size());
    names.push_back(lower_case(condition.name));
  }
  if (!options.against.empty() && lower_case(options.against) != "all-pairs")
    return find_name("condition", options.against, names);
  if (real.size() == 1) return real[0];
  note(real.empty()
           ? "no condition is known to be real, so nothing shows whether people can tell the "
             "virtual from the real; name the control 'real', or choose it with --against"
           : "several conditions are real, so none is compared with a control; choose one with "
             "--against, or give each control and its conditions a block",
       "real or virtual");
  return std::nullopt;
}

void apply_binomial_test(const Tally& tally, const TestOptions& options, const Note& note,
                         ConditionResult& summary) {
  summary.judged_real = static_cast<std::size_t>(tally.all.real);
  summary.answers = static_cast<std::size_t>(tally.all.total);
  if (summary.answers == 0) return;
  const double worth = effective_total(tally);
  summary.mean = tally.all.real / tally.all.total;
  summary.interval = share_interval(*summary.mean * worth, worth);
  const BinomialTest test = binomial_test(tally, options);
  summary.p = test.p;
  summary.critical = test.critical;
  summary.perceived_real = test.is_significant;
  if (!test.critical) note("too few answers for any count to be significant", summary.condition);
  if (summary.participants > 0 && summary.answers > summary.participants)
    note("a participant's several answers count only as far as they are independent",
         summary.condition);
}

}  // namespace

void analyse_realism(const BlockAnswers& block, const TestOptions& options, const Note& note,
                     BlockResult& result) {
  std::vector<Tally> tallies(block.conditions.size());
  std::ranges::transform(block.conditions, tallies.begin(), tally_of);
  for (std::size_t i = 0; i < tallies.size(); ++i)
    apply_binomial_test(tallies[i], options, note, result.conditions[i]);

  const Tally* control = nullptr;
  std::string control_name;
  if (block.kind != Kind::side_by_side) {
    const std::optional<std::size_t> found = control_of(block, options, note);
    if (!found || tallies[*found].all.total == 0) return;
    control = &tallies[*found];
    control_name = block.conditions[*found].name;
  }
  std::vector<Discrimination*> all;
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    if (tallies[i].all.total == 0 || &tallies[i] == control ||
        (control != nullptr && is_real(block.conditions[i])))
      continue;
    std::optional<Discrimination>& found = result.conditions[i].discrimination;
    found = discriminate(tallies[i], control, options.margin);
    if (!found) {
      note("one participant says nothing of people, so there is no sensitivity",
           block.conditions[i].name);
      continue;
    }
    found->control = control_name;
    all.push_back(&*found);
  }
  judge(all, options.alpha);
}

std::vector<std::size_t> constant_responders(const BlockAnswers& block) {
  std::map<std::size_t, std::string> options;
  for (const ConditionAnswers& condition : block.conditions) {
    for (const Answer& answer : condition.answers) {
      if (answer.option != 0) options[answer.participant] += answer.option;
    }
  }
  // Fewer answers would often be alike by chance.
  constexpr std::size_t min_answers = 4;
  std::vector<std::size_t> found;
  for (const auto& [participant, chosen] : options) {
    if (chosen.size() >= min_answers && chosen.find_first_not_of(chosen[0]) == std::string::npos)
      found.push_back(participant);
  }
  return found;
}

}  // namespace epipole::study
