#pragma once

#include <filesystem>
#include <set>

#include "platform/append_only_file.h"
#include "study/design/design.h"

namespace epipole::study {

inline constexpr int results_version = 1;

struct Response {
  /// A number, "real" or "virtual", or "left" or "right".
  std::string answer{};
  /// What was drawn: methods, or the switches of a composite.
  std::string methods{};
  /// From the moment at which it could be given. A simulation has none.
  std::optional<double> seconds{};
  int dropped_frames = 0;
};

struct Participant {
  std::string name{};
  int place = 0;
};

/// Each ends in a line feed. `number` is the trial's, from 1.
std::string results_header();
std::string results_row(const Protocol& protocol, const Participant& participant,
                        std::size_t number, const Trial& trial, const Response& response);

/// A study's CSV, which is only added to. No other run can open it meanwhile.
class ResultsFile {
 public:
  /// Throws Error, also for a file that is not this study's as it was written.
  ResultsFile(std::filesystem::path path, const Protocol& protocol, const Warn& warn);

  [[nodiscard]] bool has_answers() const { return !known_.empty(); }
  /// As the file has them, or else at `place` or the first free one. Throws OptionError.
  [[nodiscard]] Participant enrol(const std::string& name, std::optional<int> place) const;
  /// The numbers of their trials.
  [[nodiscard]] std::set<std::size_t> answered_by(const Participant& participant) const;

  /// Returns once it is on the disk. Throws Error, and then leaves no part of it.
  void add(const std::string& row);

 private:
  void take_in(std::string text, const Protocol& protocol, const Warn& warn);

  std::filesystem::path path_;
  AppendOnlyFile file_;
  /// By their names in lower case.
  std::map<std::string, std::pair<Participant, std::set<std::size_t>>> known_;
};

}  // namespace epipole::study
