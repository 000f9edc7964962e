#pragma once

#include "base/address.h"
#include "epipole/stream.h"
#include "net/transport/keys.h"
#include "net/transport/sockets.h"

namespace epipole::net {

/// Where a host is, and what lets a display in.
struct Route {
  /// Throws OptionError or Error.
  Route(const std::string& text, const Access& access);

  Address address;
  /// With this on, ZeroMQ would pass over the IPv4 address of a name that has both.
  bool uses_ipv6 = false;
  std::optional<Key> secret_key;
  Key host_key{};
};

/// One socket to a host. It connects again by itself, with back-off, when TCP says that it must.
class Link {
 public:
  Link(zmq::context_t& context, const Route& route);

  struct News {
    /// A new connection stands, on which the host knows nothing of this display.
    bool connected = false;
    /// Why a handshake failed, if one did, and whether trying again cannot help.
    std::string trouble;
    bool refused = false;
  };
  News news();

  /// Drops the message if there is no connection.
  void send(std::string_view message) { net::send(dealer_, {message}); }
  std::vector<zmq::message_t> receive() { return net::receive(dealer_); }
  void add_sockets_to(std::vector<zmq::socket_t*>& sockets);

 private:
  bool has_keys_;
  zmq::socket_t dealer_;
  Monitor monitor_;
};

}  // namespace epipole::net
