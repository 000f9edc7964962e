#include "cues/fuzzy/tokens.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::fuzzy {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Returns 0 if `text` does not start with a number. In "0..1", the dots belong to neither number.
std::size_t number_length(std::string_view text) {
  const auto at = [&](std::size_t i) { return i < text.size() ? text[i] : ' '; };
  const auto past_sign = [&](std::size_t i) { return at(i) == '-' || at(i) == '+' ? i + 1 : i; };
  const auto past_digits = [&](std::size_t i) {
    while (is_digit(at(i))) ++i;
    return i;
  };
  const std::size_t first = past_sign(0);
  if (!is_digit(at(at(first) == '.' ? first + 1 : first))) return 0;
  std::size_t end = past_digits(first);
  if (at(end) == '.' && at(end + 1) != '.') end = past_digits(end + 1);
  if ((at(end) == 'e' || at(end) == 'E') && is_digit(at(past_sign(end + 1))))
    end = past_digits(past_sign(end + 1));
  return end;
}

}  // namespace

Tokens::Tokens(std::string_view text) : text_(text) {
  refuse_utf16(text_);
  text_ = without_utf8_mark(text_);
  advance();
}

void Tokens::skip_blanks() {
  for (;;) {
    end_ = std::min(text_.find_first_not_of(" \t\r\n\f", end_), text_.size());
    const std::string_view rest = text_.substr(end_);
    if (rest.starts_with("//") || rest.starts_with('#')) {
      end_ = std::min(text_.find_first_of("\r\n", end_), text_.size());
    } else if (rest.starts_with("(*") || rest.starts_with("/*")) {
      const std::size_t close = rest.find(rest[0] == '(' ? "*)" : "*/", 2);
      if (close == std::string_view::npos) fail_at(end_, "this comment is never closed");
      end_ += close + 2;
    } else {
      return;
    }
  }
}

void Tokens::advance() {
  last_end_ = end_;
  skip_blanks();
  start_ = end_;
  const std::string_view rest = text_.substr(start_);
  std::size_t length = number_length(rest);
  if (rest.starts_with(":=") || rest.starts_with("..")) length = 2;
  if (length == 0 && !rest.empty()) {
    if (static_cast<unsigned char>(rest[0]) > 127)
      fail_at(start_, "only comments may have characters outside ASCII, such as a no-break space");
    length = 1;
    while (is_letter(rest[0]) && length < rest.size() &&
           (is_letter(rest[length]) || is_digit(rest[length])))
      ++length;
  }
  token_ = lower_case(rest.substr(0, length));
  end_ += length;
}

bool Tokens::at_number() const { return number_length(token_) > 0; }

std::string Tokens::take() {
  std::string token = token_;
  advance();
  return token;
}

bool Tokens::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) fail_expecting(fmt::format("'{}'", token));
}

std::string Tokens::name() {
  if (token_.empty() || !is_letter(token_[0])) fail_expecting("a name");
  return take();
}

double Tokens::number() {
  const auto value = parse_number(token_);
  if (!value || std::abs(*value) > 1e100) fail_expecting("a number");
  advance();
  return *value;
}

std::size_t Tokens::one_of(std::string_view what, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, token_);
  if (token_.empty()) fail_expecting(fmt::format("a {}", what));
  if (found == names.end()) fail_at(start_, unknown_name(what, token_, names));
  advance();
  return static_cast<std::size_t>(found - names.begin());
}

std::string Tokens::text_since(std::size_t place) const {
  std::string_view rest = text_.substr(place, last_end_ - place);
  std::string text(take_word(rest));
  while (!trim(rest).empty()) text.append(" ").append(take_word(rest));
  return text;
}

std::string Tokens::describe(std::size_t place) const {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t i = 0; i < place; ++i, ++column) {
    if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) {
      ++line;
      column = 0;
    }
  }
  return fmt::format("line {}, column {}", line, column);
}

void Tokens::fail_at(std::size_t place, std::string_view message) const {
  fail("{}: {}", describe(place), message);
}

void Tokens::fail_expecting(std::string_view expected) const {
  fail_at(start_,
          fmt::format("expected {}, found {}", expected,
                      token_.empty()
                          ? "the end of the file"
                          : fmt::format("'{}'", text_.substr(start_, std::min<std::size_t>(
                                                                         end_ - start_, 40)))));
}

}  // namespace epipole::fuzzy
