#include "study/analysis/analysis.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "base/parallel.h"
#include "base/text.h"
#include "io/outputs.h"
#include "platform/file.h"
#include "platform/pending_file.h"
#include "study/analysis/departures.h"
#include "study/analysis/psychometric.h"
#include "study/analysis/realism.h"
#include "study/analysis/statistics.h"
#include "study/design/drawing_version.h"
#include "study/design/protocol.h"

namespace epipole::study {
namespace {

constexpr std::size_t max_result_bytes = 200'000'000;

// Scores are keyed by the participant's number.
using Scores = std::map<std::size_t, double>;

Scores scores_of(const ConditionAnswers& condition, Kind kind) {
  std::map<std::size_t, std::vector<double>> values;
  for (const Answer& answer : condition.answers)
    values[answer.participant].push_back(kind == Kind::depth ? std::abs(answer.value)
                                                             : answer.value);
  Scores scores;
  for (const auto& [participant, own] : values) scores[participant] = mean_of(own);
  return scores;
}

/// Works out the statistics of one block.
class BlockAnalyst {
 public:
  BlockAnalyst(const BlockAnswers& block, const Roll& participants, Analysis& analysis)
      : block_(block), participants_(participants), analysis_(analysis) {}

  BlockResult run() {
    BlockResult result{block_.study, block_.block, block_.kind, participant_count()};
    for (const ConditionAnswers& condition : block_.conditions) {
      Scores& scores = scores_.emplace_back(scores_of(condition, block_.kind));
      ConditionResult& summary = result.conditions.emplace_back(ConditionResult{
          condition.name, scores.size(), condition.answers.size(), condition.missing});
      if (block_.kind == Kind::threshold) {
        scores = fit_thresholds(condition, summary);
      } else if (!is_about_realism(block_.kind) && !scores.empty()) {
        measure(condition, scores, summary);
      }
      if (summary.answers == 0 && !condition.counts) note("has no answers", condition.name);
    }
    if (is_about_realism(block_.kind)) {
      analyse_realism(block_, analysis_.options, std::bind_front(&BlockAnalyst::note, this),
                      result);
    } else {
      compare_all(result);
    }
    for (const std::size_t number : constant_responders(block_)) {
      note(
          "gave the same answer in every trial, and so told nothing apart; the figures include "
          "those answers",
          result.constant_responders.emplace_back(participants_.name_of(number)));
    }
    if (!block_.drawn_by.empty()) result.departures = departures_of(block_.kind);
    note_versions();
    for (const auto& [cause, names] : notes_) {
      analysis_.notes.push_back(fmt::format("{}{}: {}.",
                                            block_.block.empty() ? "" : block_.block + ", ",
                                            fmt::join(names, ", "), cause));
    }
    return result;
  }

 private:
  void note(const std::string& cause, const std::string& name) { notes_[cause].push_back(name); }

  void note_versions() {
    std::set<std::string> sources;
    for (const auto& [name, count] : block_.drawn_by) sources.insert(without_commit(name));
    if (sources.size() < 2) return;
    for (const auto& [name, count] : block_.drawn_by) {
      note(
          "these answers are pooled, but their stimuli were drawn by different versions of "
          "Epipole, and may have looked different",
          fmt::format("{} from {}", count, name));
    }
  }

  void measure(const ConditionAnswers& condition, const Scores& scores, ConditionResult& summary) {
    for (const auto& score : scores) summary.scores.push_back(score.second);
    summary.mean = mean_of(summary.scores);
    summary.interval = interval_of(summary.scores);
    if (!summary.interval) {
      note(scores.size() < 2 ? "too few participants for an interval or a t-test, which need two"
                             : "no variance between participants, and so no interval",
           condition.name);
    }
    if (scores.size() < participant_count())
      note("not every participant has answered it, and the others are left out of its tests",
           condition.name);
    std::vector<double> values;
    double squares = 0;
    for (const Answer& answer : condition.answers)
      squares += std::pow(values.emplace_back(answer.value), 2);
    if (const double variance = variance_of(values).value_or(0); variance > 0) {
      summary.reliability = 1 / variance;
    } else {
      note("no variance between answers, and so no reliability", condition.name);
    }
    if (block_.kind != Kind::depth) return;
    summary.bias = mean_of(values);
    summary.rms_error = std::sqrt(squares / static_cast<double>(values.size()));
    if (block_.range > 0) summary.rms_percent = 100 * *summary.rms_error / block_.range;
  }

  std::size_t participant_count() {
    if (everyone_.empty()) {
      for (const ConditionAnswers& condition : block_.conditions) {
        for (const Answer& answer : condition.answers) everyone_.insert(answer.participant);
      }
    }
    return everyone_.size();
  }

  // Returns the logarithms of the thresholds.
  Scores fit_thresholds(const ConditionAnswers& condition, ConditionResult& summary) {
    std::map<std::size_t, std::vector<Choice>> by_participant;
    for (const Answer& answer : condition.answers)
      by_participant[answer.participant].push_back({answer.level, answer.value > 0});
    const std::vector<std::pair<std::size_t, std::vector<Choice>>> all(by_participant.begin(),
                                                                       by_participant.end());
    summary.fits.resize(all.size());
    parallel_for(all.size(),
                 [&](std::size_t i) { summary.fits[i] = fit_psychometric(all[i].second); });
    Scores scores;
    std::vector<double> logarithms;
    for (std::size_t i = 0; i < all.size(); ++i) {
      PsychometricFit& fit = summary.fits[i];
      fit.participant = participants_.name_of(all[i].first);
      if (!fit.threshold) {
        note("the levels were all too easy or too hard to give a threshold, so it is left out",
             fit.participant + " in " + condition.name);
        continue;
      }
      summary.scores.push_back(*fit.threshold);
      scores[all[i].first] = logarithms.emplace_back(std::log(*fit.threshold));
    }
    if (!logarithms.empty()) summary.mean = std::exp(mean_of(logarithms));
    if (const auto interval = interval_of(logarithms))
      summary.interval = {std::exp(interval->low), std::exp(interval->high)};
    return scores;
  }

  Comparison compare(std::size_t first, std::size_t second) {
    std::vector<double> differences;
    for (const auto& [participant, score] : scores_[first]) {
      if (const auto other = scores_[second].find(participant); other != scores_[second].end())
        differences.push_back(score - other->second);
    }
    Comparison result{block_.conditions[first].name, block_.conditions[second].name,
                      differences.size()};
    if (!differences.empty()) result.difference = mean_of(differences);
    result.interval = interval_of(differences);
    if (const auto test = t_test(differences)) {
      result.t = test->t;
      result.p = test->p;
    } else if (participant_count() > 1) {
      note(differences.size() < 2 ? "too few participants have both for a t-test, which needs two"
                                  : "no variance in the differences, and so no t-test",
           result.first + " against " + result.second);
    }
    return result;
  }

  void compare_all(BlockResult& result) {
    std::vector<std::string> names(block_.conditions.size());
    std::ranges::transform(block_.conditions, names.begin(), &ConditionAnswers::name);
    std::vector<double> p;
    for (const auto& [first, second] : pairs_to_compare(names, analysis_.options)) {
      if (const auto own = result.comparisons.emplace_back(compare(first, second)).p)
        p.push_back(*own);
    }
    const std::vector<double> corrected = holm(p);
    auto next = corrected.begin();
    for (Comparison& comparison : result.comparisons) {
      if (comparison.p) comparison.corrected_p = *next++;
    }
  }

  const BlockAnswers& block_;
  const Roll& participants_;
  Analysis& analysis_;
  std::vector<Scores> scores_;
  std::set<std::size_t> everyone_;
  /// Maps each cause for a note to the names of the things that it applies to.
  std::map<std::string, std::vector<std::string>> notes_;
};

}  // namespace

void validate(const TestOptions& options) {
  check_option(options.null_probability, ranges::null_probability);
  check_option(options.alpha, ranges::alpha);
  check_option(options.margin, ranges::margin);
}

std::vector<std::pair<std::size_t, std::size_t>> pairs_to_compare(
    const std::vector<std::string>& names, const TestOptions& options) {
  std::vector<std::string> keys(names.size());
  std::ranges::transform(names, keys.begin(), lower_case);
  std::size_t reference = keys.size();
  if (options.against.empty()) {
    reference = std::ranges::find_first_of(keys, std::array{"automatic", "auto"}) - keys.begin();
  } else if (lower_case(options.against) != "all-pairs") {
    reference = find_name("condition", options.against, keys);
  }
  if (reference == keys.size() && keys.size() > 100)
    fail<OptionError>(
        "{} conditions are past the limit of 100 for all pairs; name one with --against",
        keys.size());
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (reference < keys.size() && i != reference) pairs.emplace_back(reference, i);
    for (std::size_t k = i + 1; k < keys.size() && reference == keys.size(); ++k)
      pairs.emplace_back(i, k);
  }
  return pairs;
}

Analysis analyse(Answers answers, const TestOptions& options) {
  if (answers.blocks.empty()) fail("there are only practice trials, which are not analysed");
  Analysis analysis{answers.simulated.value_or(false), options, {}, answers.notes};
  for (BlockAnswers& block : answers.blocks) {
    std::ranges::stable_sort(block.conditions, {}, &ConditionAnswers::number);
    analysis.blocks.push_back(BlockAnalyst(block, answers.participants, analysis).run());
  }
  return analysis;
}

void write_analysis(const std::string& path, const Analysis* analysis) {
  const std::string extension = extension_of(path);
  if (extension != ".html" && extension != ".htm" && extension != ".json")
    fail<OptionError>("{}: a report's name ends in .html or .json", path);
  if (analysis == nullptr) return;
  within(path, [&] { write_file(path, (extension == ".json" ? as_json : as_html)(*analysis)); });
}

Analysis run(const AnalysisJob& job) {
  validate(job.options);
  if (job.inputs.empty()) fail<OptionError>("a table of results is required (see --help)");
  Outputs outputs;
  outputs.add_inputs(job.inputs);
  if (!job.output.empty()) {
    write_analysis(job.output, nullptr);
    outputs.claim(job.output, Naming::typed);
  }
  Answers answers;
  std::map<std::size_t, std::string> read;
  for (const std::string& input : job.inputs) {
    const std::string text = within(input, [&] { return read_file(input, max_result_bytes); });
    if (const auto [first, is_new] = read.try_emplace(std::hash<std::string>{}(text), input);
        !is_new)
      fail("{} is the same as {}, and would count twice", input, first->second);
    answers.read(text, input);
  }
  Analysis analysis = analyse(std::move(answers), job.options);
  if (!job.output.empty()) write_analysis(job.output, &analysis);
  return analysis;
}

}  // namespace epipole::study
