#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace epipole {

/// Reads a table in UTF-8 text, as people and spreadsheets save one. Cells may be separated by
/// commas, semicolons, tabs, bars or spaces. It allows quotes, either decimal mark, titles,
/// comments and empty rows. Errors give the place and the cause, without a path.
class Table {
 public:
  using Cells = std::span<const std::string_view>;
  /// These are alternative names for one column, spelt as name_key() gives them.
  using Names = std::initializer_list<std::string_view>;
  /// Gets the name_key() of each cell of a row, and says whether the row is the header.
  using IsHeader = std::function<bool(const std::vector<std::string>&)>;

  /// `text` must outlive it. If `is_header` takes none of the first rows, the table begins at the
  /// first row of numbers, and its header is the row of as many words above that, if there is one.
  Table(std::string_view text, const IsHeader& is_header);

  /// Returns the headings as they are written. There are none if the table has no header.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// Returns the number of cells that a row should have. It is 0 if there is neither a header nor a
  /// row of numbers.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] char separator() const { return separator_; }
  /// Returns the column of the first name that the header has. Throws if it has that name twice.
  [[nodiscard]] std::optional<std::size_t> column(Names names) const;

  /// Gives each row under the header with its line, from 1, until `visit` returns false. Cells are
  /// trimmed, and empty ones are added or dropped at the end to reach width().
  void for_each_row(const std::function<bool(std::size_t, Cells)>& visit) const;

  /// Returns a cell's number, or nothing if it is not a finite number. Throws if it could be read
  /// in two ways.
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;

 private:
  bool find_header(const IsHeader& is_header);
  void find_numbers();
  /// Takes the first row of numbers, or the one above it, for a header such as country,2010,2020.
  void find_header_with_numbers();
  [[nodiscard]] bool has_row_names() const;
  void find_decimal_marks();

  std::string_view text_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::size_t first_line_ = 1;
  std::size_t width_ = 0;
  /// These say whether some cell can be read only with a decimal point, or only with a decimal
  /// comma.
  bool has_points_ = false;
  bool has_commas_ = false;
};

/// Normalises a heading: "Judged Real" and "judged-real (n)" both give "judged_real".
std::string name_key(std::string_view name);

/// Returns true if a cell is empty, or has one of the usual marks for no value.
bool is_missing(std::string_view cell);

/// Writes text as a cell. It is quoted if it must be, and follows an apostrophe if a spreadsheet
/// would take it for a formula.
std::string text_cell(std::string_view text);
/// Takes off the apostrophe that text_cell() adds.
std::string_view text_of_cell(std::string_view cell);

}  // namespace epipole
