#pragma once

// These functions word messages, for front ends that add their own. This header is provisional.

#include <string>
#include <string_view>
#include <vector>

namespace epipole {

/// Turns control characters into spaces, so that any text fits a one-line message.
std::string one_line(std::string_view text);

/// Gives a message such as "unknown display 'lkg-portait'; did you mean 'lkg-portrait'? (known:
/// ...)"
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known);

/// Returns the index of `name` in `known`, ignoring letter case. Throws OptionError.
std::size_t find_name(std::string_view what, std::string_view name,
                      const std::vector<std::string>& known);

}  // namespace epipole
