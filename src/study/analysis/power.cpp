#include "study/analysis/power.h"

#include "base/parallel.h"
#include "study/analysis/analysis.h"
#include "study/analysis/detection.h"
#include "study/analysis/responder.h"
#include "study/analysis/statistics.h"

namespace epipole::study {
namespace {

constexpr int simulated_studies = 400;
constexpr int max_participants = 200;
// Fitting thresholds is slow, so the studies draw their participants from a population of this
// size.
constexpr std::size_t population_size = 2000;

// Holds one participant's score in each condition. A score that cannot be found is NaN.
using Person = std::vector<double>;

Person thresholds_of_one(const Protocol& protocol, SeededRandom random) {
  std::vector<std::vector<Choice>> choices(protocol.conditions.size());
  Responder(protocol, random).take_part(1, [&](const Trial& trial, double value) {
    if (!trial.is_practice) choices[trial.condition].push_back({trial.level, value > 0});
  });
  Person person;
  for (const std::vector<Choice>& own : choices)
    person.push_back(std::log(fit_psychometric(own, false).threshold.value_or(NAN)));
  return person;
}

Person sums_of_one(const Protocol& protocol, SeededRandom& random) {
  Responder responder(protocol, random);
  Person sums(protocol.conditions.size());
  for (std::size_t condition = 0; condition < sums.size(); ++condition) {
    for (int i = 0; i < protocol.repetitions; ++i) {
      Trial trial{.condition = condition};
      if (protocol.kind == Kind::depth)
        trial.depth = protocol.range * random.between(i, i + 1) / protocol.repetitions;
      sums[condition] += std::abs(responder.answer(trial) - trial.depth);
    }
  }
  return sums;
}

/// Runs one block's study many times, and tests it at each size on the way.
class PowerStudy {
 public:
  PowerStudy(const Protocol& protocol, const SimulationJob& job, std::vector<int> sizes)
      : protocol_(protocol), job_(job), sizes_(std::move(sizes)) {
    std::vector<std::string> names(protocol.conditions.size());
    std::ranges::transform(protocol.conditions, names.begin(), &Condition::name);
    if (is_about_realism(protocol.kind)) {
      name_realism_tests(names);
      return;
    }
    pairs_ = pairs_to_compare(names, job.options);
    for (const auto& [first, second] : pairs_)
      tests_.push_back(names[first] + " against " + names[second]);
    population_.resize(protocol.kind == Kind::threshold ? population_size : 0);
    parallel_for(population_.size(), [&](std::size_t i) {
      population_[i] = thresholds_of_one(protocol, {job.seed, static_cast<std::uint32_t>(i), 1});
    });
  }

  [[nodiscard]] const std::vector<std::string>& tests() const { return tests_; }

  /// Returns, for each size and then each test, the share of studies in which the test is
  /// significant.
  [[nodiscard]] std::vector<double> powers() const {
    std::vector<std::vector<bool>> outcomes(simulated_studies);
    parallel_for(simulated_studies, [&](std::size_t i) { outcomes[i] = run_once(i); });
    std::vector<double> shares(sizes_.size() * tests_.size());
    for (std::size_t i = 0; i < shares.size(); ++i) {
      shares[i] = static_cast<double>(
                      std::ranges::count_if(outcomes, [&](const auto& one) { return one[i]; })) /
                  simulated_studies;
    }
    return shares;
  }

 private:
  // Borg's test has the condition's own name. Each comparison with a real object has two verdicts.
  void name_realism_tests(const std::vector<std::string>& names) {
    tests_ = names;
    std::vector<std::size_t> real;
    for (std::size_t i = 0; i < names.size() && protocol_.kind == Kind::real_or_virtual; ++i) {
      if (!protocol_.conditions[i].real.empty()) real.push_back(i);
    }
    if (real.size() == 1) control_ = real[0];
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (protocol_.kind == Kind::real_or_virtual && (!control_ || i == *control_)) continue;
      compared_.push_back(i);
      tests_.insert(tests_.end(), {names[i] + ": told apart", names[i] + ": cannot be told"});
    }
  }

  void test_realism(const std::vector<Tally>& tallies, std::vector<bool>& outcomes) const {
    const TestOptions& options = job_.options;
    for (const Tally& tally : tallies) {
      const double worth = effective_total(tally);
      outcomes.push_back(binomial_tail(tally.all.real / tally.all.total * worth, worth,
                                       options.null_probability) < options.alpha);
    }
    std::vector<Discrimination> found(compared_.size());
    std::vector<Discrimination*> block;
    for (const std::size_t i : compared_) {
      block.push_back(&found[block.size()]);
      *block.back() =
          discriminate(tallies[i], control_ ? &tallies[*control_] : nullptr, options.margin)
              .value_or(Discrimination{});
    }
    judge(block, options.alpha);
    for (const Discrimination& one : found) {
      using enum Discrimination::Verdict;
      outcomes.insert(outcomes.end(), {one.verdict == told_apart, one.verdict == equivalent});
    }
  }

  void test_pairs(const std::vector<Person>& people, std::vector<bool>& outcomes) const {
    std::vector<double> p;
    for (const auto& [first, second] : pairs_) {
      std::vector<double> differences;
      for (const Person& person : people) {
        if (!std::isnan(person[first] - person[second]))
          differences.push_back(person[first] - person[second]);
      }
      p.push_back(t_test(differences).value_or(TTest{}).p);
    }
    for (const double corrected : holm(p)) outcomes.push_back(corrected < job_.options.alpha);
  }

  [[nodiscard]] std::vector<bool> run_once(std::size_t study) const {
    SeededRandom random{job_.seed, static_cast<std::uint32_t>(study)};
    std::vector<Person> people;
    std::vector<Tally> tallies(is_about_realism(protocol_.kind) ? protocol_.conditions.size() : 0);
    std::vector<bool> outcomes;
    for (const int size : sizes_) {
      while (std::ssize(people) < size) {
        people.push_back(population_.empty() ? sums_of_one(protocol_, random)
                                             : population_[random.bits() % population_size]);
        for (std::size_t i = 0; i < tallies.size(); ++i)
          tallies[i].add(people.size(), people.back()[i], protocol_.repetitions);
      }
      tallies.empty() ? test_pairs(people, outcomes) : test_realism(tallies, outcomes);
    }
    return outcomes;
  }

  const Protocol& protocol_;
  const SimulationJob& job_;
  std::vector<int> sizes_;
  std::vector<std::string> tests_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  std::vector<Person> population_;
  /// These conditions are compared with a real object, which may be that control.
  std::vector<std::size_t> compared_;
  std::optional<std::size_t> control_;
};

}  // namespace

std::vector<PowerEstimate> estimate_power(const Protocol& protocol, const SimulationJob& job,
                                          const SimulationReport& report) {
  std::set<int> wanted{report.participants};
  for (int size = report.group_size; size <= max_participants; size += report.group_size)
    wanted.insert(size);
  const std::vector<int> sizes(wanted.begin(), wanted.end());
  const PowerStudy study(protocol, job, sizes);
  const std::vector<double> powers = study.powers();
  std::vector<PowerEstimate> estimates;
  for (const std::string& test : study.tests()) estimates.push_back({test});
  for (std::size_t i = 0; i < powers.size(); ++i) {
    const int size = sizes[i / estimates.size()];
    PowerEstimate& estimate = estimates[i % estimates.size()];
    if (size == report.participants) estimate.power = powers[i];
    if (!estimate.participants && size % report.group_size == 0 && size <= max_participants &&
        powers[i] >= job.power)
      estimate.participants = size;
  }
  return estimates;
}

}  // namespace epipole::study
