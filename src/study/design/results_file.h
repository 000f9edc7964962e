#pragma once

#include <filesystem>
#include <set>

#include "platform/append_only_file.h"
#include "study/design/staircase.h"

namespace epipole::study {

inline constexpr int results_version = 1;

/// Says when a stimulus was on the screen, in seconds since the window opened.
struct Presentation {
  double onset = 0;
  double duration = 0;
};

/// Holds a participant's response to one trial.
struct Response {
  /// The answer is a number, "real" or "virtual", or "left" or "right".
  std::string answer{};
  /// Says what was drawn: the depth methods, or the switches of a composite.
  std::string methods{};
  /// The response time, from the moment at which an answer could be given. A simulation has none.
  std::optional<double> seconds{};
  int dropped_frames = 0;
  /// There is one for each viewpoint that was shown in turn.
  std::vector<Presentation> presentations{};
};

/// Holds a participant's name and their place in the design.
struct Participant {
  std::string name{};
  int place = 0;
};

/// Says which columns a file has. Those that 0.1.0 began lack the level, the times of showing and
/// `drawn_by`.
enum class Columns : std::uint8_t { all, first_release };

/// These return lines of the CSV, each ending in a line feed. `number` is the trial's, from 1.
std::string results_header(Columns columns = Columns::all);
std::string results_row(const Protocol& protocol, const Participant& participant,
                        std::size_t number, const Trial& trial, const Response& response,
                        Columns columns = Columns::all);

/// Reads a study's CSV file and adds to it. No other run can open the file meanwhile.
class ResultsFile {
 public:
  /// Throws Error, also for a file that is not this study's as it was written.
  ResultsFile(std::filesystem::path path, const Protocol& protocol, const Warn& warn);

  [[nodiscard]] bool has_answers() const { return !known_.empty(); }
  /// Returns the columns that rows must have to be added.
  [[nodiscard]] Columns columns() const { return columns_; }
  /// Returns the versions that drew the rows which the file had when it was opened.
  [[nodiscard]] const std::set<std::string>& drawn_by() const { return drawn_by_; }
  /// Returns the participant as the file has them, or else at `place` or the first free place.
  /// Throws OptionError.
  [[nodiscard]] Participant enrol(const std::string& name, std::optional<int> place) const;
  /// Returns the trials that the participant had answered when the file was opened.
  [[nodiscard]] Outcomes answered_by(const Participant& participant) const;

  /// Adds a row, and returns once it is on the disk. Throws Error, and then leaves no part of it.
  void add(const std::string& row);

 private:
  void take_in(std::string text, const Protocol& protocol, const Warn& warn);

  std::filesystem::path path_;
  AppendOnlyFile file_;
  Columns columns_ = Columns::all;
  std::set<std::string> drawn_by_;
  /// The participants and their answered trials are keyed by their names in lower case.
  std::map<std::string, std::pair<Participant, Outcomes>> known_;
};

}  // namespace epipole::study
