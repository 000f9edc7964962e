#include "study/analysis/answers.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "io/table.h"
#include "study/design/drawing_version.h"
#include "study/design/protocol.h"
#include "study/design/results_file.h"

namespace epipole::study {
namespace {

using Column = std::optional<std::size_t>;

const Table::Names participant_names{"participant", "participant_id", "subject",
                                     "subject_id",  "observer",       "id"};
const Table::Names condition_names{"condition", "test_case", "case"};
const Table::Names answer_names{"answer", "response", "estimate", "rating", "grade", "score"};
const Table::Names level_names{"level", "intensity", "stimulus_level"};
constexpr std::size_t max_conditions = 1000;

bool has_any(const std::vector<std::string>& keys, Table::Names names) {
  return std::ranges::find_first_of(keys, names) != keys.end();
}

bool is_header(const std::vector<std::string>& keys) {
  if (has_any(keys, condition_names))
    return has_any(keys, answer_names) || has_any(keys, {"judged_real"}) ||
           (has_any(keys, level_names) && has_any(keys, {"correct"}));
  // A wide table has a column for each condition. A title such as "Subject 4" has too few cells for
  // that.
  return std::ranges::count(participant_names, keys[0]) > 0 && keys.size() > 2 &&
         !keys[1].empty() && !keys[2].empty();
}

std::optional<bool> choice_of(std::string_view cell, std::string_view yes, std::string_view no) {
  const std::string word = lower_case(cell);
  if (word == yes || word == yes.substr(0, 1)) return true;
  if (word == no || word == no.substr(0, 1)) return false;
  return std::nullopt;
}

bool is_yes(std::string_view cell) {
  const std::string word = lower_case(cell);
  if (word == "1" || word == "true" || word == "yes") return true;
  if (word.empty() || word == "0" || word == "false" || word == "no") return false;
  fail("'{}' should be yes or no", cell);
}

bool is_practice(std::string_view phase) {
  const std::string word = name_key(phase);
  if (std::ranges::count(Table::Names{"practice", "training", "warm_up", "warmup"}, word) > 0)
    return true;
  if (std::ranges::count(Table::Names{"", "main", "test", "experiment"}, word) > 0) return false;
  fail("the phase '{}' should be practice or main; for parts of a study, name the column 'block'",
       phase);
}

void refuse_summary(std::string_view name) {
  if (std::ranges::count(Table::Names{"total", "mean", "average", "sum"}, lower_case(name)) > 0)
    fail("'{}' looks like a summary of the other rows; remove it", name);
}

/// Reads one table into the answers.
class Reader {
 public:
  Reader(std::string_view text, const std::string& source, Answers& answers)
      : table_(text, is_header), source_(source), answers_(answers) {}

  void read() {
    const bool has_counts = condition_ && judged_real_ && total_;
    if (correct_ && total_ && !has_counts)
      fail("forced choices need one row for each answer, and not counts with a total");
    if (correct_) answer_ = correct_;
    if (!has_counts && !(participant_ && (condition_ ? answer_.has_value() : table_.width() > 2))) {
      fail(
          "no row names the columns participant, condition and answer (with true_value for "
          "depths), "
          "or condition, judged_real and total");
    }
    if (!has_counts && !condition_) note_wide_columns();
    if (!has_counts) check_columns();
    std::size_t rows = 0;
    table_.for_each_row([&](std::size_t line, Table::Cells cells) {
      cells_ = cells;
      line_ = line;
      within(fmt::format("line {}", line), [&] { has_counts ? read_counts() : read_answers(); });
      ++rows;
      return true;
    });
    if (rows == 0) fail("there are no rows under the header");
    if (missing_ > 0) {
      answers_.notes.push_back(fmt::format(
          "{}: {} missing and left out, the first on line {}.", source_,
          missing_ == 1 ? "1 answer is" : fmt::format("{} answers are", missing_), first_missing_));
    }
  }

 private:
  [[nodiscard]] std::string_view cell(Column column) const {
    return column ? text_of_cell(cells_[*column]) : "";
  }

  [[nodiscard]] double number(Column column) const {
    const auto value = table_.number(cell(column));
    if (!value || std::abs(*value) > 1e12)
      fail("'{}' under '{}' is not a usable number{}", cell(column), table_.header()[*column],
           wide_.empty() ? "" : "; with no column 'condition', each column must be one");
    return *value;
  }

  // A column that could be meant as an answer or a true value must not be passed over.
  void check_columns() const {
    for (std::size_t i = 0; i < table_.width() && answer_ && !correct_; ++i) {
      const std::string key = name_key(table_.header()[i]);
      if (i != answer_ && std::ranges::count(answer_names, key) > 0 && !table_.column({"answer"}))
        fail("both '{}' and '{}' could be the answer; name that one 'answer'",
             table_.header()[*answer_], table_.header()[i]);
      for (const char* word : {"true", "target", "actual", "correct", "depth"}) {
        if (!truth_ && !kind_ && key.find(word) != std::string::npos)
          fail("if '{}' is the true value, name it 'true_value'; if not, name it otherwise",
               table_.header()[i]);
      }
    }
  }

  void note_wide_columns() {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < table_.width(); ++i) {
      if (i == participant_ || i == truth_ || i == simulated_ || table_.header()[i].empty())
        continue;
      check_utf8(table_.header()[i]);
      wide_.push_back(*table_.column({name_key(table_.header()[i])}));
      names.push_back(table_.header()[i]);
    }
    if (answer_) fail("there is no column 'condition'");
    answers_.notes.push_back(fmt::format("{}: each of these columns is taken for a condition: {}.",
                                         source_, fmt::join(names, ", ")));
  }

  void check_row() {
    if (cells_.size() > table_.width()) {
      fail("it has {} cells under {} names; with decimal commas, part cells by semicolons",
           cells_.size(), table_.width());
    }
    // These cells are shown in the reports, so they must be valid text.
    for (const Column column : {study_, block_, condition_, drawn_by_}) check_utf8(cell(column));
    if (version_ && kind_) check_version(number(version_), results_version);
    const bool simulated = is_yes(cell(simulated_));
    if (answers_.simulated.value_or(simulated) != simulated)
      fail("simulated rows and those of people cannot be analysed together");
    answers_.simulated = simulated;
  }

  BlockAnswers& block_of(Kind kind) {
    for (BlockAnswers& block : answers_.blocks) {
      if (block.kind == kind && lower_case(block.study) == lower_case(cell(study_)) &&
          lower_case(block.block) == lower_case(cell(block_)))
        return block;
    }
    check_limit(answers_.blocks.size() + 1, max_conditions, "blocks");
    return answers_.blocks.emplace_back(
        BlockAnswers{std::string(cell(study_)), std::string(cell(block_)), kind});
  }

  void read_counts() {
    check_row();
    const std::string name(cell(condition_));
    if (name.empty()) fail("the condition is missing");
    refuse_summary(name);
    BlockAnswers& block = block_of(Kind::real_or_virtual);
    check_limit(block.conditions.size() + 1, max_conditions, "conditions");
    if (!answers_.trials.insert(lower_case(block.block + '\n' + name)).second) {
      answers_.notes.push_back(fmt::format("{}: line {} names '{}' again, and is tested by itself.",
                                           source_, line_, name));
    }
    // The name begins with a line feed, so no answer can name it and be added to the counts.
    block.condition_names.number_of(fmt::format("\n{}", block.conditions.size()));
    ConditionAnswers& condition = block.conditions.emplace_back(ConditionAnswers{name});
    if (is_missing(cell(judged_real_)) || is_missing(cell(total_))) return note_missing(condition);
    const double real = number(judged_real_);
    const double total = number(total_);
    if (real != std::floor(real) || total != std::floor(total) || real < 0 || real > total ||
        total > 1e9)
      fail("{} of {} is no count", cell(judged_real_), cell(total_));
    condition.counts = {static_cast<std::size_t>(real), static_cast<std::size_t>(total)};
  }

  void note_missing(ConditionAnswers& condition) {
    ++condition.missing;
    if (missing_++ == 0) first_missing_ = line_;
  }

  // A table that does not say its kind has that of its first answer.
  Kind kind_of_row() {
    if (!cell(kind_).empty()) {
      try {
        return static_cast<Kind>(find_name("kind", cell(kind_), kind_names()));
      } catch (const OptionError& error) {
        throw Error(error.what());  // The fault lies in the file.
      }
    }
    if (correct_) return Kind::threshold;
    if (guessed_) return *guessed_;
    guessed_ = Kind::rating;
    table_.for_each_row([&](std::size_t /*line*/, Table::Cells cells) {
      const std::string_view answer = cells[answer_ ? *answer_ : wide_[0]];
      if (choice_of(answer, "real", "virtual") && lower_case(answer) != "r")
        guessed_ = Kind::real_or_virtual;
      if (choice_of(answer, "left", "right") && lower_case(answer) != "r")
        guessed_ = level_ ? Kind::threshold : Kind::side_by_side;
      if (guessed_ == Kind::rating && truth_ && table_.number(cells[*truth_]))
        guessed_ = Kind::depth;
      return guessed_ == Kind::rating;
    });
    return *guessed_;
  }

  [[nodiscard]] double value_of(Column answer, const BlockAnswers& block) const {
    const auto choice = [&](Column column, std::string_view yes, std::string_view no) {
      const auto chosen = choice_of(cell(column), yes, no);
      if (!chosen) fail("'{}' should be {} or {}", cell(column), yes, no);
      return *chosen;
    };
    if (block.kind == Kind::real_or_virtual) return choice(answer, "real", "virtual") ? 1 : 0;
    if (correct_) return is_yes(cell(correct_)) ? 1 : 0;
    if (block.kind != Kind::rating && is_missing(cell(truth_))) fail("the true value is missing");
    if (block.kind == Kind::side_by_side || block.kind == Kind::threshold) {
      const bool is_right = choice(answer, "left", "right") == choice(truth_, "left", "right");
      return is_right == (block.kind == Kind::threshold) ? 1 : 0;
    }
    const double value = number(answer);
    if (block.range > 0 && (value < 0 || value > block.range))
      fail("the answer {} is outside the slider's 0 to {}", cell(answer), block.range);
    return block.kind == Kind::depth ? value - number(truth_) : value;
  }

  Answer answer_of(Column column, const BlockAnswers& block) {
    Answer answer{answers_.participants.number_of(cell(participant_)), value_of(column, block)};
    if (block.kind != Kind::depth && block.kind != Kind::rating && !correct_)
      answer.option = lower_case(cell(column)).front();
    if (block.kind != Kind::threshold) return answer;
    if (is_missing(cell(level_))) fail("the level is missing");
    answer.level = number(level_);
    if (answer.level <= 0)
      fail(
          "a level must be above 0, and {} is not; leave out catch trials, and give differences "
          "without their signs",
          cell(level_));
    return answer;
  }

  void add_answer(std::string_view name, Column answer) {
    if (name.empty()) fail("the condition is missing");
    BlockAnswers& block = block_of(kind_of_row());
    if (!is_missing(cell(range_))) block.range = number(range_);
    const std::size_t index = block.condition_names.number_of(name);
    check_limit(index + 1, max_conditions, "conditions");
    if (index == block.conditions.size())
      block.conditions.push_back(
          {std::string(name), table_.number(cell(condition_number_)).value_or(0)});
    if (!cell(trial_).empty() && !answers_.trials
                                      .insert(lower_case(fmt::format(
                                          "{}\n{}\n{}\n{}\n{}\n{}", block.study, block.block, name,
                                          cell(participant_), cell(trial_), cell(repetition_))))
                                      .second)
      fail("trial {} of {} has been read before", cell(trial_), cell(participant_));
    if (block.kind == Kind::real_or_virtual && !cell(truth_).empty()) {
      const std::string truth = lower_case(cell(truth_).substr(0, 1));
      if (const std::string before = std::exchange(block.conditions[index].truth, truth);
          !before.empty() && before != truth)
        fail("'{}' has both real and virtual trials; give each kind a condition of its own", name);
    }
    if (is_missing(cell(answer))) return note_missing(block.conditions[index]);
    // A table that Epipole did not write may have been drawn by anything.
    if (!cell(drawn_by_).empty() || (version_ && kind_))
      ++block.drawn_by[version_of_row(cell(drawn_by_), cell(methods_))];
    block.conditions[index].answers.push_back(answer_of(answer, block));
  }

  void read_answers() {
    check_row();
    if (cell(participant_).empty()) fail("the participant is missing");
    refuse_summary(cell(participant_));
    if (is_practice(cell(phase_)) || is_yes(cell(practice_))) return;
    if (condition_) add_answer(cell(condition_), answer_);
    for (const std::size_t column : wide_) add_answer(table_.header()[column], column);
  }

  Table table_;
  const std::string& source_;
  Answers& answers_;
  Column participant_ = table_.column(participant_names);
  Column condition_ = table_.column(condition_names);
  Column condition_number_ = table_.column({"condition_number"});
  Column answer_ = table_.column(answer_names);
  Column truth_ =
      table_.column({"true_value", "truth", "true", "actual", "true_depth", "real_side"});
  Column level_ = table_.column(level_names);
  /// This says whether a forced choice was right, in place of its answer and its true value.
  Column correct_ = level_ && !(truth_ && answer_) ? table_.column({"correct"}) : std::nullopt;
  Column judged_real_ = table_.column({"judged_real"});
  Column total_ = table_.column({"total", "n"});
  Column version_ = table_.column({"version"});
  Column drawn_by_ = table_.column({"drawn_by"});
  Column methods_ = table_.column({"methods"});
  Column study_ = table_.column({"study"});
  Column kind_ = table_.column({"kind"});
  Column block_ = table_.column({"block", "task"});
  Column trial_ = table_.column({"trial"});
  Column repetition_ = table_.column({"repetition"});
  Column phase_ = table_.column({"phase"});
  Column practice_ = table_.column({"practice"});
  Column range_ = table_.column({"range"});
  Column simulated_ = table_.column({"simulated"});
  /// In a table with no column of conditions, these columns each hold one condition.
  std::vector<std::size_t> wide_;
  std::optional<Kind> guessed_;

  Table::Cells cells_;
  std::size_t line_ = 0;
  std::size_t missing_ = 0;
  std::size_t first_missing_ = 0;
};

}  // namespace

std::size_t Roll::number_of(std::string_view name) {
  encodings_.add(name);
  const auto [entry, is_new] = numbers_.try_emplace(lower_case(name), numbers_.size());
  if (is_new) names_.emplace_back(name);
  return entry->second;
}

void Answers::read(std::string_view text, const std::string& source) {
  within(source, [&] { Reader(text, source, *this).read(); });
}

}  // namespace epipole::study
