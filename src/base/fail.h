#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "epipole/error.h"

namespace epipole {

/// Cleans a message, as text that it quotes must not break the line, nor end what() at a zero byte.
inline std::string as_message(std::string text) {
  std::ranges::replace(text, '\0', '?');
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception(as_message(fmt::format(format, std::forward<Args>(args)...)));
}

template <class... Args>
void report(const Warn& warn, fmt::format_string<Args...> format, Args&&... args) {
  if (warn) warn(as_message(fmt::format(format, std::forward<Args>(args)...)));
}

/// Throws Error if `count` is above `limit`. `what` is a plural, such as "triangles".
inline void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) fail("{} {} are past the limit of {}", count, what, limit);
}

/// Throws unless the value lies from `least` to `most`, so NaN is refused too.
template <class Exception = Error>
void check_range(double value, double least, double most, std::string_view name) {
  if (value >= least && value <= most) return;
  fail<Exception>("{} must be from {} to {}, not {}", name, least, most, value);
}

inline void check_option(double value, double least, double most, std::string_view name) {
  check_range<OptionError>(value, least, most, name);
}

/// Throws Error if a stored format's version is later than the known one.
inline void check_version(double stated, int known) {
  if (stated > known) fail("version {} needs a later release of Epipole", stated);
}

/// Runs `work`, and puts `place` before the message of any Error from it.
template <class Work>
decltype(auto) within(std::string_view place, Work&& work) {
  if (place.empty()) return work();
  try {
    return work();
  } catch (const OptionError& error) {
    fail<OptionError>("{}: {}", place, error.what());
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

}  // namespace epipole
