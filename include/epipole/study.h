#pragma once

// Perception studies. Link epipole::study, which needs no window, or epipole::trials to run one.
// Each job is all that one `epipole study` command does, and throws OptionError or Error. See
// docs/studies.md.

#include "epipole/job.h"

namespace epipole::study {

/// What a participant is asked.
enum class Kind : std::uint8_t { depth, rating, real_or_virtual, side_by_side };

/// As in protocols and results, such as "real-or-virtual".
const std::string& name_of(Kind kind);

struct Preset {
  std::string name;
  std::string description;
  /// The protocol's JSON, to save and edit.
  std::string text;
};

std::vector<Preset> presets();

struct ProtocolOptions {
  /// A preset or a JSON file.
  std::string source{};
  /// Replace its fields, such as {{"display", "anaglyph"}, {"screen_width", "60cm"}}.
  std::map<std::string, std::string> settings{};
  /// Where its files are looked for. By default that is beside it, or for a preset the current
  /// folder.
  std::string folder{};
};

struct RunJob {
  ProtocolOptions protocol{};
  /// Letter case does not tell two apart.
  std::string participant{};
  /// The CSV of all participants, which is only ever added to. Empty takes the protocol's name.
  /// What is frozen for the study goes in a folder beside it.
  std::string output{};
  /// The participant's place in the design, from 1. By default it is the first that is free.
  std::optional<int> place{};
  /// As in WindowOptions.
  std::string screen{};
  /// For trying a protocol out. Sizes and angles are then not those of the protocol, and the
  /// usual output is another file.
  bool windowed = false;
  /// Gets a line for the experimenter at each step.
  std::function<void(const std::string&)> on_progress{};
  ShouldStop should_stop{};
};

struct RunReport {
  std::string output{};
  int place = 0;
  /// With practice, and with the answers of earlier runs.
  std::size_t answered = 0;
  std::size_t trials = 0;
};

/// Call it on the main thread. It goes on where this participant stopped.
RunReport run(const RunJob& job, const Warn& warn = {});

/// Of 95% confidence.
struct Interval {
  double low = 0;
  double high = 0;
};

/// A figure that the data cannot give is left empty, and Analysis::notes says why.
struct ConditionResult {
  std::string condition{};
  /// 0 for a table of counts.
  std::size_t participants = 0;
  std::size_t answers = 0;
  std::size_t missing = 0;

  /// Each participant's mean absolute error, or mean rating.
  std::vector<double> scores{};
  /// Of those scores, or else the share that was judged real.
  std::optional<double> mean{};
  std::optional<Interval> interval{};
  /// Over all answers: of the errors, with bias their mean. Reliability is one over the sample
  /// variance of errors or ratings.
  std::optional<double> rms_error{};
  std::optional<double> rms_percent{};
  std::optional<double> bias{};
  std::optional<double> reliability{};

  /// Side by side, it counts the choices of the virtual one.
  std::size_t judged_real = 0;
  std::optional<std::size_t> critical{};
  /// The chance of at least so many under the null hypothesis.
  std::optional<double> p{};
  bool perceived_real = false;
};

/// A two-sided paired t-test of `first` minus `second`, over the participants who have both.
struct Comparison {
  std::string first{};
  std::string second{};
  std::size_t pairs = 0;
  std::optional<double> difference{};
  std::optional<Interval> interval{};
  std::optional<double> t{};
  std::optional<double> p{};
  /// Corrected by Holm's method, among those of its block.
  std::optional<double> corrected_p{};
};

struct BlockResult {
  std::string study{};
  std::string block{};
  Kind kind = Kind::depth;
  std::size_t participants = 0;
  std::vector<ConditionResult> conditions{};
  std::vector<Comparison> comparisons{};
};

struct TestOptions {
  /// How often a virtual object that can be told apart is still taken for real.
  double null_probability = 0.19;
  double alpha = 0.05;
  /// The condition that the others are compared with, or "all-pairs". By default it is the one
  /// named "automatic" or "auto", if there is one.
  std::string against{};
};

struct Analysis {
  /// If so, it says nothing about people.
  bool simulated = false;
  TestOptions options{};
  std::vector<BlockResult> blocks{};
  /// What was left out, and what could not be worked out.
  std::vector<std::string> notes{};
};

struct AnalysisJob {
  /// Tables of answers or of counts.
  std::vector<std::string> inputs{};
  TestOptions options{};
  /// An .html or .json file to write, or empty.
  std::string output{};
};

Analysis run(const AnalysisJob& job);

/// For a terminal.
std::string as_text(const Analysis& analysis);
std::string as_json(const Analysis& analysis);
/// One page that needs no other file.
std::string as_html(const Analysis& analysis);

struct SimulationJob {
  ProtocolOptions protocol{};
  /// By default, the first number from 12 up that balances the orders.
  std::optional<int> participants{};
  TestOptions options{};
  /// The chance that a test should have of finding its effect.
  double power = 0.8;
  /// Of the responder, and not of the orders.
  std::uint32_t seed = 0;
  /// A new .csv for the rows, or an .html or .json for their analysis, or empty.
  std::string output{};
};

struct PowerEstimate {
  /// A condition, or two that are compared.
  std::string test{};
  /// The share of simulated studies of the job's size in which it is significant.
  double power = 0;
  /// The smallest balanced group that has the job's power, if one of up to 200 has.
  std::optional<int> participants{};
};

struct SimulationReport {
  int participants = 0;
  /// The orders balance at each multiple of this.
  int group_size = 0;
  /// For each participant, with practice.
  std::size_t trials = 0;
  Analysis analysis{};
  std::vector<PowerEstimate> estimates{};
};

SimulationReport run(const SimulationJob& job, const Warn& warn = {});

}  // namespace epipole::study
