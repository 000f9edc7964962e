#include "ar/capture/exposure_times.h"

#include <algorithm>
#include <regex>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "platform/file.h"

namespace epipole::ar {
namespace {

// Reads a time as a camera shows it: 2, 0.5, 0,5, 1/250, 2s or 2".
std::optional<double> parse_seconds(std::string_view text) {
  static const std::regex form(
      R"re("?\s*([-+\d.,eE]+)(?:\s*/\s*([\d.]+))?\s*(?:s|secs?|seconds?)?"*)re", std::regex::icase);
  const std::string word(trim(text));
  std::smatch match;
  if (word.size() > 100 || !std::regex_match(word, match, form)) return std::nullopt;
  std::string number = match[1];
  std::ranges::replace(number, ',', '.');
  const double seconds = parse_number(number).value_or(0) /
                         (match[2].matched ? parse_number(match[2].str()).value_or(0) : 1);
  return seconds >= 1e-7 && seconds <= 1e5 ? std::optional(seconds) : std::nullopt;
}

// Returns a line without the picture's name, or nothing if the line does not have that name.
std::optional<std::string> without_name(const std::string& line, const std::string& picture) {
  const std::string name = lower_case(std::filesystem::path(picture).filename().string());
  for (std::size_t at = line.find(name); at != std::string::npos; at = line.find(name, at + 1)) {
    const bool has_folder = at > 0 && (line[at - 1] == '/' || line[at - 1] == '\\');
    if (at > 0 && !has_folder &&
        std::string_view(" \t,;\"'").find(line[at - 1]) == std::string_view::npos)
      continue;
    const std::string_view after = std::string_view(line).substr(at + name.size());
    const bool time_follows = after.find_first_of("0123456789") != std::string_view::npos;
    std::string rest(time_follows ? after
                                  : line.substr(0, has_folder ? line.find_first_of(" \t;") : at));
    // Where commas separate the columns, a comma outside quotes is not a decimal comma.
    if (time_follows && trim(after).starts_with(',') && rest.find('"') == std::string::npos)
      std::ranges::replace(rest, ',', ';');
    rest.erase(0, rest.find_first_not_of(" \t,;:=\"'"));
    return rest.substr(0, rest.find_last_not_of(" \t,;'\"") + 1);
  }
  return std::nullopt;
}

std::vector<double> read_times(std::string_view text, const std::vector<std::string>& pictures) {
  refuse_utf16(text);
  text = without_utf8_mark(text);
  if (text.find('\0') != std::string_view::npos) fail("it is not text in UTF-8");
  std::vector<double> named(pictures.size());
  std::vector<double> unnamed;
  for (const std::string_view piece : split(text, "\r\n")) {
    const std::string line =
        lower_case(piece.starts_with('#') ? "" : piece.substr(0, piece.find(" #")));
    if (const auto seconds = parse_seconds(line.substr(0, line.find_last_not_of(",;\t ") + 1)))
      unnamed.push_back(*seconds);
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const std::optional<std::string> rest = without_name(line, pictures[i]);
      if (!rest) continue;
      const std::optional<double> seconds = parse_seconds(*rest);
      if (!seconds)
        fail("'{}' should have a picture's name and one time, such as 0.5 or 1/250", piece);
      if (std::exchange(named[i], *seconds) != 0) fail("{} has two times", pictures[i]);
    }
  }
  const auto missing = std::ranges::find(named, 0);
  if (missing == named.end()) return named;
  if (!unnamed.empty() && std::ranges::max(named) == 0) return unnamed;
  for (const std::string_view line : split(text, "\r\n")) check_utf8(line);
  fail("it has no time for {}", pictures[missing - named.begin()]);
}

}  // namespace

std::vector<double> exposure_times(const std::string& list_or_file,
                                   const std::vector<std::string>& pictures) {
  std::vector<double> times;
  std::error_code ignored;
  const auto words = split(list_or_file, list_or_file.find(';') == std::string::npos ? "," : ";");
  if (std::filesystem::exists(list_or_file, ignored) ||
      (words.size() == 1 && !parse_seconds(words[0]))) {
    times = within(list_or_file, [&] {
      return read_times(read_file(list_or_file, limits::settings_file_bytes), pictures);
    });
  } else {
    for (const std::string_view word : words) {
      if (!parse_seconds(word))
        fail<OptionError>("'{}' is no exposure time, such as 0.5 or 1/250", word);
      times.push_back(*parse_seconds(word));
    }
  }
  if (times.size() != pictures.size())
    fail("{}: there are {} times for {} pictures", list_or_file, times.size(), pictures.size());
  return times;
}

}  // namespace epipole::ar
