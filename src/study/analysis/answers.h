#pragma once

#include <set>

#include "base/text.h"
#include "epipole/study.h"

namespace epipole::study {

/// Numbers names in the order in which they first come. Letter case does not tell two apart.
class Roll {
 public:
  /// Adds it if it is new.
  std::size_t number_of(std::string_view name);

 private:
  std::map<std::string, std::size_t> numbers_;
  EncodingCheck encodings_;
};

struct Answer {
  std::size_t participant = 0;
  /// An error of depth, a rating, or 1 for "real" and 0 for "virtual".
  double value = 0;
};

struct ConditionAnswers {
  std::string name{};
  /// Its place in the protocol, or 0.
  double number = 0;
  std::vector<Answer> answers{};
  std::size_t missing = 0;
  /// The first letter of "real" or "virtual", if the table says which it is.
  std::string truth{};
  /// From a table of counts, in place of answers: those judged real, and all.
  std::optional<std::pair<std::size_t, std::size_t>> counts{};
};

struct BlockAnswers {
  std::string study{};
  std::string block{};
  Kind kind = Kind::depth;
  /// The slider's, or 0 if it is not known.
  double range = 0;
  std::vector<ConditionAnswers> conditions{};
  Roll condition_names{};
};

/// What any number of tables hold.
struct Answers {
  std::vector<BlockAnswers> blocks{};
  Roll participants{};
  /// Not known until a row is read.
  std::optional<bool> simulated{};
  std::vector<std::string> notes{};
  /// The trials that have been read, so that none is counted twice.
  std::set<std::string> trials{};

  /// `source` names the table in errors and notes. Throws Error.
  void read(std::string_view text, const std::string& source);
};

}  // namespace epipole::study
