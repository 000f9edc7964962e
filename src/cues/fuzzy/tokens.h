#pragma once

#include <string>
#include <vector>

namespace epipole::fuzzy {

/// Splits an FCL text into words, numbers and marks, and skips its comments. Words are in lower
/// case. Every failure is an Error that names a line and a column.
class Tokens {
 public:
  /// `text` must outlive the tokens.
  explicit Tokens(std::string_view text);

  /// Returns the next token, which is empty at the end of the text.
  [[nodiscard]] const std::string& peek() const { return token_; }
  /// Returns the offset at which the next token starts.
  [[nodiscard]] std::size_t place() const { return start_; }
  [[nodiscard]] bool at_number() const;

  std::string take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string name();
  double number();
  /// Takes one of `names`, and returns its index.
  std::size_t one_of(std::string_view what, const std::vector<std::string>& names);

  /// Returns the text from `place` to the last token taken, as it was written but with single
  /// spaces.
  [[nodiscard]] std::string text_since(std::size_t place) const;

  /// Returns a place in words, such as "line 3, column 7".
  [[nodiscard]] std::string describe(std::size_t place) const;
  [[noreturn]] void fail_at(std::size_t place, std::string_view message) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

 private:
  void skip_blanks();
  void advance();

  std::string_view text_;
  std::string token_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::size_t last_end_ = 0;
};

}  // namespace epipole::fuzzy
