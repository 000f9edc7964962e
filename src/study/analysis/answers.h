#pragma once

#include <set>

#include "base/text.h"
#include "epipole/study.h"

namespace epipole::study {

/// Numbers names in the order in which they first come. Letter case does not tell two apart.
class Roll {
 public:
  /// Returns a name's number, and adds the name if it is new.
  std::size_t number_of(std::string_view name);
  /// Returns a name as it first came.
  [[nodiscard]] const std::string& name_of(std::size_t number) const { return names_[number]; }

 private:
  std::map<std::string, std::size_t> numbers_;
  std::vector<std::string> names_;
  EncodingCheck encodings_;
};

/// Holds one answer of one participant.
struct Answer {
  std::size_t participant = 0;
  /// The value is an error of depth, a rating, 1 for "real" and 0 for "virtual", or 1 for a right
  /// choice and 0 for a wrong one.
  double value = 0;
  /// This is the level of a forced choice.
  double level = 0;
  /// This is the first letter of the option that was chosen, or 0 if there were none.
  char option = 0;
};

/// Holds the answers that were given under one condition.
struct ConditionAnswers {
  std::string name{};
  /// The condition's place in the protocol, or 0 if that is not known.
  double number = 0;
  std::vector<Answer> answers{};
  std::size_t missing = 0;
  /// The first letter of "real" or "virtual", if the table says which it is.
  std::string truth{};
  /// A table of counts gives these in place of answers: how many were judged real, and the total.
  std::optional<std::pair<std::size_t, std::size_t>> counts{};
};

/// Holds the answers of one block, condition by condition.
struct BlockAnswers {
  std::string study{};
  std::string block{};
  Kind kind = Kind::depth;
  /// The slider's upper end, or 0 if it is not known.
  double range = 0;
  std::vector<ConditionAnswers> conditions{};
  Roll condition_names{};
  /// The number of answers that each version of Epipole drew, as far as the tables say.
  std::map<std::string, std::size_t> drawn_by{};
};

/// Gathers the answers of any number of tables.
struct Answers {
  std::vector<BlockAnswers> blocks{};
  Roll participants{};
  /// Says whether the answers are simulated. It is empty until a row has been read.
  std::optional<bool> simulated{};
  std::vector<std::string> notes{};
  /// The trials that have been read, so that none is counted twice.
  std::set<std::string> trials{};

  /// `source` names the table in errors and notes. Throws Error.
  void read(std::string_view text, const std::string& source);
};

}  // namespace epipole::study
