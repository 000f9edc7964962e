#include "base/text.h"

#include <fmt/ranges.h>
#include <utf8/checked.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/fail.h"

namespace epipole {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = costs[i];
      costs[i] = std::min({replaced, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_utf8_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

void refuse_utf16(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail("the text is UTF-16; save it as UTF-8, which Excel calls CSV UTF-8");
}

std::string as_utf8(std::string_view text, std::size_t most) {
  std::string valid = utf8::replace_invalid(std::string(text.substr(0, most)) + ' ');
  valid.resize(std::min(valid.size() - 1, most));
  valid.erase(utf8::find_invalid(valid.begin(), valid.end()), valid.end());
  return valid;
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

void check_utf8(std::string_view name) {
  if (is_utf8(name)) return;
  std::string shown;
  // The library throws at a sequence that is cut short by the end, so a space follows.
  const std::string padded = std::string(name.substr(0, 80)) + ' ';
  utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(shown), '?');
  fail(
      "the encoding of '{}' is not UTF-8, but most likely Windows-1252 (ANSI); save the file as "
      "UTF-8, which Excel calls CSV UTF-8",
      trim(shown));
}

void EncodingCheck::add(std::string_view name) {
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; })) return;
  if (is_utf8(name)) {
    has_utf8_ = true;
  } else {
    other_ = name;
  }
  if (has_utf8_) check_utf8(other_);
}

std::string plain_lines(std::string text) {
  refuse_utf16(text);
  text.erase(0, text.size() - without_utf8_mark(text).size());
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find_first_of(separators);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  const auto length = static_cast<std::size_t>(std::ranges::find_if(text, is_space) - text.begin());
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

double parse_length(std::string_view text) {
  const std::string plain = lower_case(trim(text));
  const std::size_t end = plain.find_last_not_of("cmin") + 1;
  const std::string unit = plain.substr(end);
  const double scale = unit == "mm"                  ? 0.001
                       : unit == "cm"                ? 0.01
                       : unit == "in"                ? 0.0254
                       : unit == "m" || unit.empty() ? 1
                                                     : 0;
  const double metres = scale * parse_number(trim(plain.substr(0, end))).value_or(0);
  if (metres < 1e-4 || metres > 1000)
    fail<OptionError>("'{}' should be a length, such as 0.04 or 40mm", text);
  // Such a number is far more often meant as millimetres or centimetres.
  if (unit.empty() && metres >= 2)
    fail<OptionError>("'{0}' needs a unit, as in {0}mm, {0}cm or {0}m", text);
  return metres;
}

std::string one_line(std::string_view text) {
  std::string result(trim(text));
  std::ranges::replace_if(
      result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return result;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known) {
  const std::string typed = lower_case(name.substr(0, 80));
  std::string message = fmt::format("unknown {} '{}'", what, name.substr(0, 80));
  if (known.empty()) return message;
  const auto distance = [&](const std::string& other) {
    const bool abbreviated = typed.size() >= 3 && other.find(typed) != std::string::npos;
    return abbreviated ? 1 : edit_distance(typed, lower_case(other));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (distance(*nearest) <= std::max<std::size_t>(2, typed.size() / 2)) {
    message += fmt::format("; did you mean '{}'?", *nearest);
  }
  return message + fmt::format(" (known: {})", fmt::join(known, ", "));
}

std::size_t find_name(std::string_view what, std::string_view name,
                      const std::vector<std::string>& known) {
  const auto found = std::ranges::find(known, lower_case(name));
  if (found == known.end()) throw OptionError(unknown_name(what, name, known));
  return static_cast<std::size_t>(found - known.begin());
}

}  // namespace epipole
