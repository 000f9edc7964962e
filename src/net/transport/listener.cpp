#include "net/transport/listener.h"

#include <cstring>

#include "base/address.h"
#include "base/fail.h"
#include "base/text.h"
#include "platform/network/host_names.h"

namespace epipole::net {

Listener::Listener(zmq::context_t& context, const HostOptions& options)
    : guard_(open_socket(context, zmq::socket_type::rep)),
      router_(open_socket(context, zmq::socket_type::router)),
      monitor_(context, router_, ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL) {
  Address address(options.address);
  address = resolved(address);
  if (!options.key.empty() || !options.allowed.empty()) {
    require_keys(options);
  } else if (!address.is_loopback() && !options.insecure) {
    fail<OptionError>(
        "{} can be reached from other machines, so it needs a key and a list of allowed displays "
        "(--key and --allow; 'epipole keys' makes them), or else --insecure",
        options.address);
  }

  router_.set(zmq::sockopt::router_mandatory, true);
  // The queue holds four times what a display may ask for at once, as ZeroMQ can count half of it
  // as taken.
  router_.set(zmq::sockopt::sndhwm, 128);
  router_.set(zmq::sockopt::rcvhwm, 128);
  // An oversized request up to this size is told why; past it, its connection is closed unread.
  router_.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(256 * limits::request_bytes));
  router_.set(zmq::sockopt::handshake_ivl, 5000);
  router_.set(zmq::sockopt::backlog, static_cast<int>(limits::displays));
  // These close the connections of machines that have gone without a word.
  router_.set(zmq::sockopt::tcp_keepalive, 1);
  router_.set(zmq::sockopt::tcp_keepalive_idle, 10);
  router_.set(zmq::sockopt::tcp_keepalive_intvl, 5);
  router_.set(zmq::sockopt::tcp_maxrt, 30'000);
  router_.set(zmq::sockopt::ipv6, address.is_ipv6());
  if (zmq_bind(router_.handle(), address.text().c_str()) != 0) {
    fail("cannot listen on {}: {}", options.address,
         zmq_errno() == EADDRINUSE ? "the port is in use, perhaps by another host"
                                   : lower_case(zmq_strerror(zmq_errno())));
  }
  address_ = router_.get(zmq::sockopt::last_endpoint);
}

void Listener::require_keys(const HostOptions& options) {
  if (options.key.empty() || options.allowed.empty()) {
    fail<OptionError>("a host needs both its own key (--key) and the displays' keys (--allow)");
  }
  if (options.insecure) fail<OptionError>("a host is either insecure or has keys, not both");
  for (const auto& path : options.allowed) {
    for (const Key& key : read_public_keys(path)) allowed_.insert(key);
  }
  guard_.bind("inproc://zeromq.zap.01");
  router_.set(zmq::sockopt::curve_server, true);
  router_.set(zmq::sockopt::curve_secretkey, zmq::buffer(read_secret_key(options.key)));
}

void Listener::guard(Notices& notices) {
  // By ZeroMQ RFC 27, the parts are the version, request, domain, address, identity, mechanism, and
  // the peer's key.
  for (auto request = receive(guard_); !request.empty(); request = receive(guard_)) {
    Key key{};
    const bool has_key = request.size() == 7 && request[6].size() == key.size();
    if (has_key) std::memcpy(key.data(), request[6].data(), key.size());
    const bool allowed = has_key && allowed_.contains(key);
    send(guard_, {"1.0", request.at(1).to_string_view(), allowed ? "200" : "400", "", "", ""});
    if (!allowed) {
      notices.post(fmt::format("refused a display at {}: its key {} is not among the allowed ones",
                               request.at(3).to_string_view(), to_hex(key)));
    }
  }
  while (const auto event = monitor_.next()) {
    if (event->detail == ZMQ_PROTOCOL_ERROR_ZMTP_CRYPTOGRAPHIC) {
      notices.post("refused a display that has the wrong public key for this host");
    } else if (event->detail == ZMQ_PROTOCOL_ERROR_ZMTP_MECHANISM_MISMATCH) {
      notices.post(allowed_.empty() ? "refused a display that uses keys, since this host has none"
                                    : "refused a display that has no key");
    } else {
      notices.post("refused a peer that does not speak ZeroMQ properly");
    }
  }
}

}  // namespace epipole::net
