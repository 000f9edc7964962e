#pragma once

#include <set>

#include "epipole/stream.h"
#include "net/transport/keys.h"
#include "net/transport/notices.h"
#include "net/transport/sockets.h"

namespace epipole::net {

/// Owns a host's socket, and the guard that decides who may connect to it.
class Listener {
 public:
  /// Throws OptionError or Error.
  Listener(zmq::context_t& context, const HostOptions& options);

  [[nodiscard]] const std::string& address() const { return address_; }
  zmq::socket_t& router() { return router_; }
  /// Returns all the sockets that need polling.
  std::vector<zmq::socket_t*> sockets() { return {&router_, &guard_, &monitor_.socket()}; }

  /// Answers the peers that wait to be let in, and tells of those that were not.
  void guard(Notices& notices);

 private:
  void require_keys(const HostOptions& options);

  zmq::socket_t guard_;
  zmq::socket_t router_;
  Monitor monitor_;
  std::set<Key> allowed_;
  std::string address_;
};

}  // namespace epipole::net
