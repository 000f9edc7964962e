#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// Returns whether an input means a host, well written or not, and not a file.
bool is_address(std::string_view input);

/// Names a TCP host and port.
struct Address {
  /// The host is a name, an IPv4 address, an IPv6 address without its brackets, or "*".
  std::string host;
  int port = 0;

  /// Reads "tcp://host:port"; without a port it takes the default one. Throws OptionError.
  explicit Address(std::string_view text);

  [[nodiscard]] bool is_ipv6() const { return host.find(':') != std::string::npos; }
  [[nodiscard]] std::string text() const;

  /// Returns whether the host is a numeric loopback address. Names are not resolved.
  [[nodiscard]] bool is_loopback() const { return host.starts_with("127.") || host == "::1"; }
};

}  // namespace epipole
