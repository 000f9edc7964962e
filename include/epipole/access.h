#pragma once

// Where a display finds a host, and how it gets in. See docs/streaming.md.

#include <filesystem>
#include <optional>

namespace epipole {

inline constexpr const char* default_address = "tcp://127.0.0.1:5557";

/// The keys and the patience with which a display calls a host.
struct Access {
  /// The display's secret key file and the host's public one; both or neither.
  std::filesystem::path key{};
  std::filesystem::path host_key{};
  /// Seconds without an answer before giving up; 0 waits for ever. By default it is 10 until the
  /// host has answered once, and 60 after that.
  std::optional<double> timeout{};
};

}  // namespace epipole
