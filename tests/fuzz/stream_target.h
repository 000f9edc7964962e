#pragma once

#include <string_view>

namespace epipole::test {

/// Parts an input into messages.
inline constexpr std::string_view fuzz_separator = "\n--\n";

struct FuzzOutcome {
  int frames = 0;
  int refusals = 0;
  int answers = 0;
};

/// Gives each part to a display, to a host, and to a decoder as a resource. Aborts if a frame
/// comes out that the renderer could not trust.
FuzzOutcome feed_stream(std::string_view input);

}  // namespace epipole::test
