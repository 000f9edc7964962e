#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "epipole/messages.h"

namespace epipole {

/// Changes only ASCII letters, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// Returns the text without the byte order mark that Windows programs put first.
std::string_view without_utf8_mark(std::string_view text);

/// Throws Error if the text begins with either of UTF-16's byte order marks.
void refuse_utf16(std::string_view text);

bool is_utf8(std::string_view text);

/// Returns the text with U+FFFD for each byte that is not UTF-8, cut to at most `most` bytes.
std::string as_utf8(std::string_view text, std::size_t most);

/// Throws Error, which says how to save the file, unless a name from a user's file is UTF-8. Only
/// the text that matters is checked, so that an accent in an unused cell does no harm.
void check_utf8(std::string_view name);

/// Checks the encoding of names that are only compared. Any one encoding will do for those, but a
/// mix of two would make one name look like two.
class EncodingCheck {
 public:
  /// Throws as check_utf8() does, once there are names beyond ASCII both in UTF-8 and not.
  void add(std::string_view name);

 private:
  bool has_utf8_ = false;
  std::string other_;
};

/// Returns the text without a UTF-8 mark, with "\n" for every line end, and with one at the end.
/// Refuses UTF-16.
std::string plain_lines(std::string text);

/// Returns the trimmed pieces between any of the separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Removes the first run of non-space characters from `text`, and returns it.
std::string_view take_word(std::string_view& text);

/// Reads a finite number that is the whole of `text`, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// Reads a positive length in metres. The text may give a unit: mm, cm, m or in. Throws
/// OptionError.
double parse_length(std::string_view text);

}  // namespace epipole
