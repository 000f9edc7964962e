#include <fmt/format.h>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "base/parallel.h"
#include "io/outputs.h"
#include "platform/file.h"
#include "study/analysis/analysis.h"
#include "study/analysis/statistics.h"
#include "study/design/results_file.h"
#include "study/design/seeded_random.h"

namespace epipole::study {
namespace {

constexpr int simulated_studies = 400;
constexpr int max_participants = 200;

// Simulates one participant. See docs/using/studies.md for what it assumes.
class Responder {
 public:
  Responder(const Protocol& protocol, SeededRandom& random)
      : protocol_(protocol), random_(random), trait_(protocol.spread * random.normal()) {}

  // Returns an estimate, a rating, or 1 for "real".
  double answer(const Trial& trial) {
    const std::optional<double> expected = protocol_.conditions[trial.condition].expected;
    const double range = protocol_.range;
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

 private:
  const Protocol& protocol_;
  SeededRandom& random_;
  double trait_;
};

std::string rows_of(const Protocol& protocol, int participants, std::uint32_t seed) {
  std::string rows = results_header();
  SeededRandom random{seed};
  for (int place = 1; place <= participants; ++place) {
    Responder responder(protocol, random);
    std::size_t number = 0;
    for (const Trial& trial : trials_for(protocol, place)) {
      const double value = responder.answer(trial);
      Response response{fmt::format("{:.1f}", value), protocol.conditions[trial.condition].cues};
      if (protocol.kind == Kind::real_or_virtual) response.answer = value > 0 ? "real" : "virtual";
      if (protocol.kind == Kind::side_by_side)
        response.answer = trial.is_real_on_left == (value > 0) ? "right" : "left";
      rows += results_row(protocol, {fmt::format("simulated-{}", place), place}, ++number, trial,
                          response);
    }
  }
  return rows;
}

// Runs one block's study many times, and tests it at each size on the way.
class PowerStudy {
 public:
  PowerStudy(const Protocol& protocol, const SimulationJob& job, std::vector<int> sizes)
      : protocol_(protocol), job_(job), sizes_(std::move(sizes)) {
    for (const Condition& condition : protocol.conditions) tests_.push_back(condition.name);
    for (const int size : sizes_) {
      critical_.push_back(critical_count(static_cast<std::size_t>(size) * protocol.repetitions,
                                         job.options.null_probability, job.options.alpha));
    }
    if (is_about_realism(protocol.kind)) return;
    pairs_ = pairs_to_compare(tests_, job.options);
    const std::vector<std::string> names = std::exchange(tests_, {});
    for (const auto& [first, second] : pairs_)
      tests_.push_back(names[first] + " against " + names[second]);
  }

  [[nodiscard]] const std::vector<std::string>& tests() const { return tests_; }

  // Returns, for each size and then each test, the share of studies in which the test is
  // significant.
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
  // The sums are indexed by condition and then by participant.
  using Sums = std::vector<std::vector<double>>;

  void test(const Sums& sums, std::size_t size, std::vector<bool>& outcomes) const {
    if (is_about_realism(protocol_.kind)) {
      for (const std::vector<double>& counts : sums) {
        const double real = std::accumulate(counts.begin(), counts.end(), 0.0);
        outcomes.push_back(critical_[size] && real >= static_cast<double>(*critical_[size]));
      }
      return;
    }
    std::vector<double> p;
    for (const auto& [first, second] : pairs_) {
      std::vector<double> differences(sums[first].size());
      std::ranges::transform(sums[first], sums[second], differences.begin(), std::minus{});
      p.push_back(t_test(differences).value_or(TTest{}).p);
    }
    for (const double corrected : holm(p)) outcomes.push_back(corrected < job_.options.alpha);
  }

  [[nodiscard]] std::vector<bool> run_once(std::size_t study) const {
    SeededRandom random{job_.seed, static_cast<std::uint32_t>(study)};
    Sums sums(protocol_.conditions.size());
    std::vector<bool> outcomes;
    for (std::size_t size = 0; size < sizes_.size(); ++size) {
      while (std::cmp_less(sums[0].size(), sizes_[size])) {
        Responder responder(protocol_, random);
        for (std::size_t condition = 0; condition < sums.size(); ++condition) {
          double& sum = sums[condition].emplace_back(0);
          for (int i = 0; i < protocol_.repetitions; ++i) {
            Trial trial{.condition = condition};
            if (protocol_.kind == Kind::depth)
              trial.depth = protocol_.range * random.between(i, i + 1) / protocol_.repetitions;
            sum += std::abs(responder.answer(trial) - trial.depth);
          }
        }
      }
      test(sums, size, outcomes);
    }
    return outcomes;
  }

  const Protocol& protocol_;
  const SimulationJob& job_;
  std::vector<int> sizes_;
  std::vector<std::optional<std::size_t>> critical_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
  std::vector<std::string> tests_;
};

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

}  // namespace

SimulationReport run(const SimulationJob& job, const Warn& warn) {
  validate(job.options);
  check_option(job.participants.value_or(1), ranges::participants);
  check_option(job.power, ranges::power);
  const bool writes_rows = extension_of(job.output) == ".csv";
  if (!job.output.empty() && !writes_rows) write_analysis(job.output, nullptr);
  if (std::error_code ignored; writes_rows && std::filesystem::exists(job.output, ignored))
    fail("{} exists, and results are never overwritten", job.output);
  Outputs outputs;
  const Protocol protocol = read_protocol(job.protocol);
  outputs.add_inputs(protocol.files());
  if (!job.output.empty()) outputs.claim(job.output, Naming::typed);
  try {
    check_files(protocol);
  } catch (const Error& error) {
    epipole::report(warn, "{}", error.what());
  }
  for (const Condition& condition : protocol.conditions) {
    if (!condition.expected)
      epipole::report(warn, "'{}' has no 'expected', so a middling value is assumed",
                      condition.name);
  }

  SimulationReport report{.group_size = group_size(protocol),
                          .trials = trials_for(protocol, 1).size()};
  report.participants = job.participants.value_or((11 / report.group_size + 1) * report.group_size);
  check_limit(report.trials * report.participants, 1'000'000, "simulated trials");
  const std::string rows = rows_of(protocol, report.participants, job.seed);
  Answers answers;
  answers.read(rows, "the simulation");
  report.analysis = analyse(std::move(answers), job.options);
  report.estimates = estimate_power(protocol, job, report);
  if (writes_rows) {
    outputs.write(job.output, Naming::typed, rows);
  } else if (!job.output.empty()) {
    write_analysis(job.output, &report.analysis);
  }
  return report;
}

}  // namespace epipole::study
