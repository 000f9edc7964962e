#pragma once

// Each command's options form one table, from which the command line, Python's keywords, completion
// and docs/using/options.md are all made. This header is provisional. Link epipole::render.

#include <map>
#include <variant>

#include "epipole/job.h"

namespace epipole {

struct RecordJob;
struct ServeJob;
struct ViewJob;
namespace ar {
struct CalibrationJob;
struct CompositeJob;
struct LightsJob;
struct MarkerJob;
struct MergeJob;
struct NoiseJob;
}  // namespace ar
namespace study {
struct AnalysisJob;
struct RunJob;
struct SimulationJob;
}  // namespace study

enum class OptionType : std::uint8_t {
  flag,
  integer,
  number,
  /// The value is a few numbers, which as text are separated by commas.
  numbers,
  /// The value is two whole numbers, which as text are separated by an x.
  size,
  text,
  path,
  colour,
  /// The value is words, which as text are separated by commas. A word may have a value: fog=0.5.
  list,
  /// The value is a set of named values. As text, each is given by itself as NAME=VALUE.
  fields,
};

/// Describes one option, and binds it to the member of a job that it sets.
struct Option {
  /// The name has dashes between its words, as in "frame-rate", and none in front.
  std::string name{};
  std::vector<std::string> aliases{};
  /// The letter of the option's short form, or 0 if it has none.
  char letter = 0;
  /// If its value may be given without a name, this stands for the value in the help.
  std::string positional{};
  /// These say whether the command line has `--name`, and whether it has `--no-name`.
  bool has_name = true;
  bool has_negation = false;
  bool is_required = false;
  /// If this is true, each value that is given adds to those before. Otherwise the last one counts.
  bool repeats = false;

  OptionType type = OptionType::text;
  /// These are for the help: the word that stands for the value, the section, and the description.
  std::string value_name{};
  std::string group{};
  std::string help{};
  /// The member of the job, as in "options.camera.zoom", or empty if there is none.
  std::string member{};
  /// The least and the greatest value of a number.
  std::optional<glm::dvec2> range{};
  /// If it is set, it gives the usual values. They need not be the only ones.
  std::function<std::vector<std::string>()> choices{};

  /// Takes one value as text. A flag gets "true" or "false". Call it through set_option().
  std::function<void(const std::string&)> set{};
  /// If it is set, it gives the texts that would set the member as it stands.
  std::function<std::vector<std::string>()> get{};
};

using OptionTable = std::vector<Option>;

using OptionValue = std::variant<bool, double, std::string, std::vector<double>,
                                 std::vector<std::string>, std::map<std::string, std::string>>;

/// Sets an option to a value. Throws OptionError, whose message begins with the option's name.
void set_option(const Option& option, const OptionValue& value);

/// Sets options by their keywords, which have underscores in place of dashes. It returns false, and
/// changes nothing, if one is unknown, and then gives the message in `error`. Throws OptionError.
bool set_keywords(const OptionTable& table, const std::map<std::string, OptionValue>& keywords,
                  std::string& error);

/// The library's messages name options as the command line does. This respells those of the table
/// as keywords: "add --renderer gpu" becomes "add renderer="gpu"".
std::string with_keywords(std::string_view message, const OptionTable& table);

/// Names a display and its settings, without opening it.
struct DisplayChoice {
  std::string name = "monitor";
  DisplaySettings settings{};

  [[nodiscard]] Display open() const { return Display(name, settings); }
};

/// Holds a job whose display is opened only once all of its options are known.
template <class Job>
struct WithDisplay {
  Job job{};
  DisplayChoice display{};

  /// Opens the display. Throws OptionError or Error.
  Job& settle() {
    job.display = display.open();
    return job;
  }
};

/// Holds the arguments of `epipole render`, whose defaults also depend on its inputs, its display
/// and its output.
struct RenderArguments {
  RenderJob job{};
  DisplayChoice display{};
  bool has_frame_count = false;
  std::optional<double> frame_rate{};
  /// A printed figure's size in millimetres, and its dots an inch.
  std::optional<glm::dvec2> figure_size{};
  std::optional<double> dpi{};

  /// Opens the display, and fills in those defaults. Throws OptionError or Error.
  RenderJob& settle(const Warn& warn = {});
};

// Each of these gives the options of one command. The argument must outlive the table.

OptionTable options_of(RenderArguments& arguments);
OptionTable options_of(WithDisplay<AdviceJob>& arguments);
OptionTable options_of(WithDisplay<ViewJob>& arguments);
OptionTable options_of(WithDisplay<RepackJob>& arguments);
OptionTable options_of(PitchTestJob& job);
OptionTable options_of(ServeJob& job);
OptionTable options_of(RecordJob& job);
OptionTable options_of(ar::MarkerJob& job);
OptionTable options_of(ar::CalibrationJob& job);
OptionTable options_of(ar::MergeJob& job);
OptionTable options_of(ar::LightsJob& job, bool& force);
OptionTable options_of(ar::NoiseJob& job);
OptionTable options_of(ar::CompositeJob& job);
OptionTable options_of(study::RunJob& job);
OptionTable options_of(study::AnalysisJob& job);
OptionTable options_of(study::SimulationJob& job);
/// These are the options that say how inputs are read, which several commands share.
OptionTable options_of(SceneOptions& scene);

/// Returns the `--force` option, which several commands share.
Option force_option(bool& force);

/// Returns the `epipole view` command that starts this job in a POSIX shell. It leaves out options
/// that have their default values, and the job's frames and output.
std::string command_line_of(const ViewJob& job);

}  // namespace epipole
