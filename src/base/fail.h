#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "epipole/error.h"

namespace epipole {

/// what() would end at a zero byte that is quoted from a file.
inline std::string without_zeros(std::string message) {
  std::ranges::replace(message, '\0', '?');
  return message;
}

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception(without_zeros(fmt::format(format, std::forward<Args>(args)...)));
}

template <class... Args>
void report(const Warn& warn, fmt::format_string<Args...> format, Args&&... args) {
  if (warn) warn(fmt::format(format, std::forward<Args>(args)...));
}

/// `what` is a plural, such as "triangles".
inline void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) fail("{} {} are past the limit of {}", count, what, limit);
}

/// Refuses NaN too.
inline void check_option(double value, double least, double most, std::string_view name) {
  if (value >= least && value <= most) return;
  fail<OptionError>("{} must be from {} to {}, not {}", name, least, most, value);
}

/// Runs `work`, and puts `place` before the message of any Error from it.
template <class Work>
decltype(auto) within(std::string_view place, Work&& work) {
  try {
    return work();
  } catch (const OptionError& error) {
    fail<OptionError>("{}: {}", place, error.what());
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

}  // namespace epipole
