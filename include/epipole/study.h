#pragma once

// These jobs run and analyse perception studies. Link epipole::study, which needs no window, or
// epipole::trials to run one. Each job does all that one `epipole study` command does, and throws
// OptionError or Error. See docs/using/studies.md.

#include "epipole/job.h"

namespace epipole::study {

/// Names the kind of question that a participant is asked.
enum class Kind : std::uint8_t { depth, rating, real_or_virtual, side_by_side, threshold };

/// Returns the name that protocols and results use for a kind, such as "real-or-virtual".
const std::string& name_of(Kind kind);

/// Holds a built-in protocol.
struct Preset {
  std::string name;
  std::string description;
  /// The protocol's JSON, to save and edit.
  std::string text;
};

std::vector<Preset> presets();

/// Says which protocol to load, and what to change in it.
struct ProtocolOptions {
  /// The name of a preset or of a JSON file.
  std::string source{};
  /// These replace the protocol's fields, as in {{"display", "anaglyph"}, {"screen_width",
  /// "60cm"}}.
  std::map<std::string, std::string> settings{};
  /// The folder in which the protocol's files are looked for. By default that is the protocol's own
  /// folder, or the current folder for a preset.
  std::string folder{};
};

/// Describes one participant's session of a study.
struct RunJob {
  ProtocolOptions protocol{};
  /// The participant's name or code. Letter case is ignored.
  std::string participant{};
  /// The CSV file of all participants, which is only ever added to. An empty name is made from the
  /// protocol's name. What is frozen for the study goes in a folder beside the file.
  std::string output{};
  /// The participant's place in the design, from 1. By default it is the first that is free.
  std::optional<int> place{};
  /// The screen to fill, by its name or its number from 1.
  std::string screen{};
  /// Uses a window, for trying a protocol out. Sizes and angles are then not those of the protocol,
  /// and the default output is another file.
  bool windowed = false;
  /// Gets a line for the experimenter at each step.
  std::function<void(const std::string&)> on_progress{};
  ShouldStop should_stop{};
};

/// Reports how far a participant has got.
struct RunReport {
  std::string output{};
  int place = 0;
  /// These counts include practice trials, and the answers of earlier runs.
  std::size_t answered = 0;
  std::size_t trials = 0;
};

/// Runs the trials, going on from where this participant stopped. Call it on the main thread.
RunReport run(const RunJob& job, const Warn& warn = {});

/// Holds a 95% confidence interval.
struct Interval {
  double low = 0;
  double high = 0;
};

/// Says how well participants told a virtual object from a real one, by signal detection theory.
struct Discrimination {
  enum class Verdict : std::uint8_t {
    /// Neither test is significant, so there are too few answers to say.
    undecided,
    told_apart,
    /// The sensitivity is significantly within TestOptions::margin of 0.
    equivalent,
  };

  /// The real condition that it is compared with. It is empty side by side, where each trial has a
  /// real object.
  std::string control{};
  /// The sensitivity d', which is 0 if the two look alike.
  double d_prime = 0;
  Interval interval{};
  /// The criterion c is positive for a leaning to answer "virtual". Side by side there is none.
  std::optional<double> criterion{};
  std::optional<Interval> criterion_interval{};
  /// The two-sided p-value for a sensitivity of 0, before and after Holm's correction in its block.
  double p = 1;
  double corrected_p = 1;
  /// The larger p-value of the two one-sided tests against the margin.
  double equivalence_p = 1;
  Verdict verdict = Verdict::undecided;
};

/// Holds the psychometric function that fits one participant's forced choices in one condition.
struct PsychometricFit {
  std::string participant{};
  std::size_t trials = 0;
  /// The level at which 74% of the answers are right. It is empty if the levels that were shown do
  /// not settle it.
  std::optional<double> threshold{};
  /// By profile likelihood. An end that the answers leave open is 0 or infinity.
  Interval interval{};
  /// The standard deviation of the function's Gaussian, in natural logarithms of the level.
  double spread = 0;
};

/// Holds the statistics of one condition. A figure that the data cannot give is left empty, and
/// Analysis::notes says why.
struct ConditionResult {
  std::string condition{};
  /// The number of participants, which is 0 for a table of counts.
  std::size_t participants = 0;
  std::size_t answers = 0;
  std::size_t missing = 0;

  /// Each participant's mean absolute error, mean rating or threshold.
  std::vector<double> scores{};
  /// The mean of the scores, which is geometric for thresholds, or else the share of answers that
  /// judged the object real.
  std::optional<double> mean{};
  std::optional<Interval> interval{};
  /// These are taken over all answers. The bias is the mean error, and reliability is one over the
  /// sample variance of the errors or ratings.
  std::optional<double> rms_error{};
  std::optional<double> rms_percent{};
  std::optional<double> bias{};
  std::optional<double> reliability{};

  /// The number of answers of "real". In side-by-side trials, it counts how often the virtual
  /// object was chosen.
  std::size_t judged_real = 0;
  /// These three are Borg's binomial test, which looks at no real control.
  std::optional<std::size_t> critical{};
  /// The chance of at least that many answers of "real" under the null hypothesis.
  std::optional<double> p{};
  bool perceived_real = false;
  /// It is empty for a real condition, and if there is no real control.
  std::optional<Discrimination> discrimination{};

  std::vector<PsychometricFit> fits{};
};

/// Holds a two-sided paired t-test of `first` minus `second`, over the participants who have both.
/// Thresholds are compared by their natural logarithms.
struct Comparison {
  std::string first{};
  std::string second{};
  std::size_t pairs = 0;
  std::optional<double> difference{};
  std::optional<Interval> interval{};
  std::optional<double> t{};
  std::optional<double> p{};
  /// The p-value after Holm's correction among the comparisons of its block.
  std::optional<double> corrected_p{};
};

/// Holds the results of one block of trials.
struct BlockResult {
  std::string study{};
  std::string block{};
  Kind kind = Kind::depth;
  std::size_t participants = 0;
  std::vector<ConditionResult> conditions{};
  std::vector<Comparison> comparisons{};
  /// These participants gave one answer to every trial.
  std::vector<std::string> constant_responders{};
  /// If Epipole ran the trials, these say how its procedure departs from the paper's.
  std::vector<std::string> departures{};
};

/// Sets up the statistical tests.
struct TestOptions {
  /// The chance that a virtual object which can be told apart is still taken for real.
  double null_probability = 0.19;
  double alpha = 0.05;
  /// The condition that the others are compared with, or "all-pairs". By default it is the one
  /// named "automatic" or "auto", if there is one. For real or virtual, it is the real control.
  std::string against{};
  /// A sensitivity within this of 0 counts as none.
  double margin = 0.5;
};

/// Holds the results of a study, block by block.
struct Analysis {
  /// This is true if the answers were simulated, so that the results say nothing about people.
  bool simulated = false;
  TestOptions options{};
  std::vector<BlockResult> blocks{};
  /// The notes say what was left out, and what could not be worked out.
  std::vector<std::string> notes{};
};

/// Describes the analysis of a study's results.
struct AnalysisJob {
  /// The files to read, which are tables of answers or of counts.
  std::vector<std::string> inputs{};
  TestOptions options{};
  /// An .html or .json file to write, or empty.
  std::string output{};
};

Analysis run(const AnalysisJob& job);

/// Returns the analysis as text for a terminal.
std::string as_text(const Analysis& analysis);
std::string as_json(const Analysis& analysis);
/// Returns the analysis as one page that needs no other file.
std::string as_html(const Analysis& analysis);

/// Describes a study with simulated participants, which estimates the power of its tests.
struct SimulationJob {
  ProtocolOptions protocol{};
  /// The number of participants. By default it is the first from 12 up that balances the orders.
  std::optional<int> participants{};
  TestOptions options{};
  /// The chance that a test should have of finding its effect.
  double power = 0.8;
  /// Seeds the simulated answers. It does not affect the order of the trials.
  std::uint32_t seed = 0;
  /// The file to write, if any: a new .csv for the rows, or an .html or .json for their analysis.
  std::string output{};
};

/// Estimates the statistical power of one test.
struct PowerEstimate {
  /// Names a condition, or two that are compared.
  std::string test{};
  /// The share of simulated studies of the job's size in which the test is significant.
  double power = 0;
  /// The smallest balanced group that has the job's power. It is empty if none of up to 200 has.
  std::optional<int> participants{};
};

/// Reports the analysis of a simulated study, and the power of its tests.
struct SimulationReport {
  int participants = 0;
  /// The orders balance when the number of participants is a multiple of this.
  int group_size = 0;
  /// The number of trials for each participant, including practice.
  std::size_t trials = 0;
  Analysis analysis{};
  std::vector<PowerEstimate> estimates{};
};

SimulationReport run(const SimulationJob& job, const Warn& warn = {});

}  // namespace epipole::study
