#pragma once

#include <string>
#include <string_view>

namespace epipole::net {

/// Whether an input means a host, well written or not, and not a file.
bool is_address(std::string_view input);

struct Address {
  /// A name, an IPv4 address, an IPv6 address without its brackets, or "*".
  std::string host;
  int port = 0;

  /// Reads "tcp://host:port"; without a port it takes the default one. Throws OptionError.
  explicit Address(std::string_view text);

  [[nodiscard]] bool is_ipv6() const { return host.find(':') != std::string::npos; }
  [[nodiscard]] std::string text() const;

  /// Replaces a name by its IPv4 address, or by its IPv6 one if it has no other, and "*" by
  /// 0.0.0.0. Throws Error.
  void resolve();
  /// Whether the host has only an IPv6 address. It may ask a name server.
  [[nodiscard]] bool needs_ipv6() const;
  /// After resolve().
  [[nodiscard]] bool is_loopback() const { return host.starts_with("127.") || host == "::1"; }
};

}  // namespace epipole::net
