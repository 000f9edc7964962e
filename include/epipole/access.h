#pragma once

// This header says where a display finds a host, and how it is let in. See docs/using/streaming.md.

#include <filesystem>
#include <optional>

namespace epipole {

inline constexpr const char* default_address = "tcp://127.0.0.1:5557";

/// Holds the keys and the timeout with which a display connects to a host.
struct Access {
  /// These are the display's secret key file and the host's public key file. Give both or neither.
  std::filesystem::path key{};
  std::filesystem::path host_key{};
  /// The seconds to wait for an answer before giving up; 0 waits for ever. The default is 10 until
  /// the host has answered once, and 60 after that.
  std::optional<double> timeout{};
};

}  // namespace epipole
