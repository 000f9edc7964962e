#include "io/table.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "io/numeric_header.h"
#include "io/table_rows.h"

namespace epipole {
namespace {

// Commas and spaces come last, as they also turn up within the cells of the others.
constexpr std::string_view separators = "\t;|, ";
constexpr std::size_t sampled_rows = 1000;
constexpr std::size_t sampled_bytes = 1'000'000;
constexpr std::string_view formula_starts = "=+-@\t\r'#/";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Reads a number with `decimal` as its decimal mark, and the other mark only between thousands.
std::optional<double> read_with(std::string_view cell, char decimal) {
  if (cell.size() > 64) return std::nullopt;
  const char group = decimal == '.' ? ',' : '.';
  std::string plain;
  if (cell.starts_with("\u2212")) {
    plain = "-";
    cell.remove_prefix(3);
  }
  const std::size_t whole = std::min(cell.find(decimal), cell.size());
  const std::size_t first = std::min(cell.find_first_not_of("+-"), cell.size());
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] != group) {
      plain += cell[i] == decimal ? '.' : cell[i];
      continue;
    }
    const bool leads = cell.find(group) == i;
    if (i > whole || (whole - i) % 4 != 0 ||
        !std::ranges::all_of(cell.substr(i + 1, 3), is_digit) ||
        (leads && (i == first || i > first + 3 || cell[first] == '0')))
      return std::nullopt;
  }
  // "1," is the rest of a list, and not a number.
  return cell.ends_with(',') ? std::nullopt : parse_number(plain);
}

bool is_numeric(std::string_view cell) { return read_with(cell, '.') || read_with(cell, ','); }

std::size_t filled(Table::Cells cells) {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::vector<std::string> keys_of(Table::Cells cells) {
  std::vector<std::string> keys;
  for (const std::string_view cell : cells) keys.push_back(name_key(cell));
  return keys;
}

RowOfNumbers numbers_of(Table::Cells cells, std::size_t width) {
  RowOfNumbers numbers(width, std::nan(""));
  for (std::size_t i = 0; i < std::min(width, cells.size()); ++i) {
    if (is_missing(cells[i])) continue;
    numbers[i] = read_with(cells[i], '.').value_or(read_with(cells[i], ',').value_or(infinity));
  }
  return numbers;
}

}  // namespace

Table::Table(std::string_view text, const IsHeader& is_header) : text_(without_utf8_mark(text)) {
  refuse_utf16(text_);
  if (text_.starts_with("PK\3\4") || text_.starts_with("\xD0\xCF\x11\xE0"))
    fail("this is a workbook, and not UTF-8 text; save the table as CSV UTF-8");
  if (text_.substr(0, 4096).find('\0') != std::string_view::npos)
    fail("this is not UTF-8 text, but UTF-16 or no text at all; save the table as CSV UTF-8");
  if (!find_header(is_header)) find_numbers();
  if (!header_.empty() && has_row_names()) {
    header_.insert(header_.begin(), "");
    ++width_;
  }
  // As in a spreadsheet, an apostrophe says that a number is text.
  for (std::string& name : header_) {
    if (name.starts_with('\'') && is_numeric(name.substr(1))) name.erase(0, 1);
  }
  find_decimal_marks();
}

bool Table::find_header(const IsHeader& is_header) {
  // A comment or a title may name the columns too, so the last header in a run is taken.
  for (const char separator : separators) {
    split_rows(text_.substr(0, sampled_bytes), separator, true, [&](std::size_t line, Cells cells) {
      if (!is_header(keys_of(cells))) return header_.empty() && line < sampled_rows;
      header_.assign(cells.begin(), cells.begin() + filled(cells));
      first_line_ = line + 1;
      return true;
    });
    if (header_.empty()) continue;
    separator_ = separator;
    width_ = header_.size();
    // A comment's names may be separated by spaces where the rows are not, or the other way round.
    bool fits = true;
    for_each_row([&](std::size_t /*line*/, Cells cells) {
      fits = filled(cells) > 1;
      return !fits &&
             (filled(cells) == 0 || cells[0].find_first_of(separators) == std::string::npos);
    });
    if (fits) return true;
    const std::vector<std::string> names = std::exchange(header_, {});
    find_numbers();
    if (width_ == names.size()) header_ = names;
    if (width_ > 0) return true;
  }
  return false;
}

void Table::find_numbers() {
  std::size_t best = 0;
  width_ = 0;
  for (const char separator : separators) {
    // Each width of row has a score for the rows with two numbers or more, and the first one's
    // line.
    std::map<std::size_t, std::pair<std::size_t, std::size_t>> widths;
    split_rows(
        text_.substr(0, sampled_bytes), separator, false, [&](std::size_t line, Cells cells) {
          const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_numeric));
          if (numbers >= 2)
            widths.try_emplace(filled(cells), 0, line).first->second.first +=
                100 * numbers / filled(cells);
          return line < sampled_rows;
        });
    for (const auto& [width, rows] : widths) {
      if (rows.first <= best) continue;
      best = rows.first;
      separator_ = separator;
      width_ = width;
      first_line_ = rows.second;
    }
  }
  if (width_ == 0) return;
  // A damaged row just above the first whole one is no title.
  std::size_t start = first_line_;
  split_rows(text_, separator_, false, [&](std::size_t line, Cells cells) {
    if (line >= first_line_) return false;
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_numeric));
    if (filled(cells) > 1 && 2 * numbers >= filled(cells) && is_numeric(cells[0])) {
      start = std::min(start, line);
    } else if (filled(cells) >= width_ && numbers == 0 && separator_ != ' ') {
      header_.assign(cells.begin(), cells.begin() + filled(cells));
      start = first_line_;
    }
    return true;
  });
  first_line_ = start;
  if (header_.empty() && separator_ != ' ') find_header_with_numbers();
  width_ = std::max(width_, header_.size());
}

void Table::find_header_with_numbers() {
  // These are the lines and the cells of the row above the first row of numbers, and of that one.
  std::vector<std::pair<std::size_t, std::vector<std::string>>> candidates;
  std::vector<RowOfNumbers> rows;
  split_rows(text_, separator_, false, [&](std::size_t line, Cells cells) {
    if (filled(cells) == 0) return true;
    if (line < first_line_) {
      candidates.clear();
      rows.clear();
    }
    if (line <= first_line_)
      candidates.emplace_back(
          line, std::vector<std::string>(cells.begin(), cells.begin() + filled(cells)));
    rows.push_back(numbers_of(cells, width_));
    return rows.size() < 100;
  });
  for (std::size_t i = 0; i < candidates.size() && header_.empty(); ++i) {
    const auto& [line, names] = candidates[i];
    if (names.size() < width_ || !first_row_is_header(std::span(rows).subspan(i))) continue;
    header_ = names;
    first_line_ = line + 1;
  }
}

// R's write.table puts a quoted name before each row, and none above those. Without the quotes, it
// could as well be the last column that has no name.
bool Table::has_row_names() const {
  std::size_t rows = 0;
  bool fits = false;
  const std::string_view sample = text_.substr(0, sampled_bytes);
  const auto holds = [&](const std::string& part) {
    return sample.find(part) != std::string::npos;
  };
  const auto is_bare_number = [&](std::string_view cell) {
    return is_numeric(cell) && holds(separator_ + std::string(cell));
  };
  for_each_row([&](std::size_t /*line*/, Cells cells) {
    if (filled(cells) == 0) return true;
    fits = cells.size() == width_ + 1 &&
           (rows > 0 || (holds(fmt::format("\"{}\"{}", cells[0], separator_)) &&
                         std::ranges::any_of(cells.subspan(1), is_bare_number)));
    return fits && ++rows < 10;
  });
  return fits;
}

void Table::find_decimal_marks() {
  std::size_t rows = 0;
  for_each_row([&](std::size_t /*line*/, Cells cells) {
    for (const std::string_view cell : cells) {
      const bool by_point = read_with(cell, '.').has_value();
      const bool by_comma = read_with(cell, ',').has_value();
      has_points_ |= by_point && !by_comma;
      has_commas_ |= by_comma && !by_point;
    }
    return ++rows < sampled_rows;
  });
}

std::optional<std::size_t> Table::column(Names names) const {
  for (const std::string_view name : names) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < header_.size(); ++i) {
      if (name_key(header_[i]) != name) continue;
      if (found) fail("columns {} and {} are both named '{}'", *found + 1, i + 1, name);
      found = i;
    }
    if (found) return found;
  }
  return std::nullopt;
}

void Table::for_each_row(const std::function<bool(std::size_t, Cells)>& visit) const {
  std::vector<std::string_view> padded;
  const std::size_t open = split_rows(text_, separator_, false, [&](std::size_t line, Cells cells) {
    // Files that are joined end to end repeat their header.
    if (line < first_line_ ||
        (!header_.empty() && cells.size() >= header_.size() &&
         std::ranges::equal(header_, cells.first(header_.size()), {}, {}, without_utf8_mark)))
      return true;
    if (cells.size() >= width_) return visit(line, cells.first(std::max(width_, filled(cells))));
    padded.assign(cells.begin(), cells.end());
    padded.resize(width_);
    return visit(line, padded);
  });
  if (open != 0) fail("line {}: a quote is never closed", open);
}

std::optional<double> Table::number(std::string_view cell) const {
  if (!has_commas_) {
    if (const auto plain = parse_number(cell)) return plain;
  }
  const auto by_point = read_with(cell, '.');
  const auto by_comma = read_with(cell, ',');
  if (!by_point || !by_comma || *by_point == *by_comma) return by_point ? by_point : by_comma;
  const bool has_comma = cell.find(',') != std::string_view::npos;
  // A mark is taken for a decimal one unless the file uses only the other as such.
  if (has_comma ? has_commas_ || (!has_points_ && separator_ == ';') : !has_points_) {
    if (has_comma || separator_ == ';' || separator_ == '\t') return by_comma;
  } else if (!has_comma || (has_points_ && separator_ == ',')) {
    return by_point;
  }
  fail("'{}' could be {} or {}; save the table with one decimal mark, and none between thousands",
       cell, *by_comma, *by_point);
}

std::string name_key(std::string_view name) {
  std::string key;
  for (const char c : lower_case(trim(name.substr(0, name.find_first_of("(["))))) {
    const bool parts = c == ' ' || c == '-' || c == '_' || c == '.';
    if (!parts || !key.ends_with('_')) key += parts ? '_' : c;
  }
  return key;
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 10> marks{"",    "-",    "--",   "?", "na",
                                                   "n/a", "#n/a", "null", ".", "nan"};
  return cell.size() <= 4 && std::ranges::count(marks, lower_case(cell)) > 0;
}

std::string text_cell(std::string_view text) {
  std::string cell;
  if (!text.empty() && formula_starts.find(text[0]) != std::string_view::npos) cell = "'";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string_view text_of_cell(std::string_view cell) {
  const bool is_guarded =
      cell.size() > 1 && cell[0] == '\'' && formula_starts.find(cell[1]) != std::string_view::npos;
  return cell.substr(is_guarded ? 1 : 0);
}

}  // namespace epipole
