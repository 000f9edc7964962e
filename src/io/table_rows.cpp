#include "io/table_rows.h"

#include <csv.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"

namespace epipole {
namespace {

// Splits a row that has quotes, which may go on over several lines.
class QuotedRow {
 public:
  explicit QuotedRow(char separator) : separator_(separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
  }
  ~QuotedRow() { csv_free(&parser_); }
  QuotedRow(const QuotedRow&) = delete;
  QuotedRow& operator=(const QuotedRow&) = delete;

  [[nodiscard]] bool is_open() const { return is_open_; }

  // `cells` last until the next row begins.
  void add_line(std::string_view line, std::vector<std::string_view>& cells) {
    if (!is_open_) texts_.clear();
    is_open_ = true;
    std::string text = std::string(line) + '\n';
    if (separator_ == ' ') std::ranges::replace(text, '\t', ' ');
    csv_parse(
        &parser_, text.data(), text.size(),
        [](void* bytes, std::size_t count, void* self) {
          static_cast<QuotedRow*>(self)->texts_.emplace_back(static_cast<const char*>(bytes),
                                                             count);
        },
        [](int /*line_end*/, void* self) { static_cast<QuotedRow*>(self)->is_open_ = false; },
        this);
    if (is_open_) return;
    for (const std::string& cell : texts_) {
      if (separator_ != ' ' || !cell.empty()) cells.push_back(trim(cell));
    }
  }

 private:
  char separator_;
  csv_parser parser_{};
  std::vector<std::string> texts_;
  bool is_open_ = false;
};

void split_plain(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  if (separator == ' ') {
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line))
      cells.push_back(word);
    return;
  }
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find(separator);
    cells.push_back(trim(line.substr(0, end)));
  }
}

std::string_view take_line(std::string_view& text) {
  const auto length = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  // Python's csv module writes CR CR LF on Windows.
  const std::size_t returns = std::min(text.find_first_not_of('\r'), text.size());
  const bool feeds = returns <= 2 && text.substr(returns).starts_with('\n');
  text.remove_prefix(feeds ? returns + 1 : std::min<std::size_t>(1, text.size()));
  return line;
}

}  // namespace

std::size_t split_rows(std::string_view text, char separator, bool with_comments,
                       const std::function<bool(std::size_t, Table::Cells)>& visit) {
  QuotedRow quoted(separator);
  std::vector<std::string_view> cells;
  std::size_t first_line = 0;
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (number % 65'536 == 0) Checkpoints::pass();
    std::string_view line = take_line(text);
    if (!quoted.is_open()) {
      first_line = number;
      if (const std::string_view start = trim(line);
          start.starts_with('#') || start.starts_with("//")) {
        if (!with_comments) continue;
        line = start.substr(std::min(start.find_first_not_of("#/"), start.size()));
      }
    }
    cells.clear();
    if (quoted.is_open() || line.find('"') != std::string_view::npos) {
      quoted.add_line(line, cells);
    } else {
      split_plain(line, separator, cells);
    }
    if (!std::ranges::all_of(cells, &std::string_view::empty) && !visit(first_line, cells))
      return 0;
  }
  return quoted.is_open() ? first_line : 0;
}

}  // namespace epipole
