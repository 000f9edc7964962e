#pragma once

#include "base/address.h"
#include "epipole/stream.h"
#include "net/transport/keys.h"
#include "net/transport/sockets.h"

namespace epipole::net {

/// Says where a host is, and holds the keys that let a display in.
struct Route {
  /// Throws OptionError or Error.
  Route(const std::string& text, const Access& access);

  Address address;
  /// This is set only where needed, as with it ZeroMQ ignores the IPv4 address of a name that has
  /// both.
  bool uses_ipv6 = false;
  std::optional<Key> secret_key;
  Key host_key{};
};

/// Owns one socket to a host. It connects again by itself, with back-off, when TCP says that it
/// must.
class Link {
 public:
  Link(zmq::context_t& context, const Route& route);

  /// Says what has happened to the connection since it was last asked.
  struct News {
    /// This is true for a new connection, on which the host knows nothing of this display.
    bool connected = false;
    /// These say why a handshake failed, if one did, and whether it is useless to try again.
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
