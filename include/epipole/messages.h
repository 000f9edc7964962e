#pragma once

// The wording of messages, for front ends that add their own. This header is provisional.

#include <string>
#include <string_view>
#include <vector>

namespace epipole {

/// Makes control characters spaces, so that a library's or a user's text fits a one-line message.
std::string one_line(std::string_view text);

/// Gives a message such as "unknown display 'lkg-portait'; did you mean 'lkg-portrait'? (known:
/// ...)"
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known);

/// The place of `name` in `known`, in any letter case. Throws OptionError.
std::size_t find_name(std::string_view what, std::string_view name,
                      const std::vector<std::string>& known);

}  // namespace epipole
