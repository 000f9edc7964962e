#include "net/transport/link.h"

#include "base/fail.h"
#include "base/option_ranges.h"
#include "platform/network/host_names.h"

namespace epipole::net {

Route::Route(const std::string& text, const Access& access) : address(text) {
  if (address.host == "*" || address.port == 0) {
    fail<OptionError>("{} is for listening; a display needs the host's name and port", text);
  }
  if (access.key.empty() != access.host_key.empty()) {
    fail<OptionError>("a display needs both its own key (--key) and the host's (--host-key)");
  }
  check_option(access.timeout.value_or(0), ranges::timeout);
  uses_ipv6 = needs_ipv6(address);
  if (access.key.empty()) return;
  secret_key = read_secret_key(access.key);
  host_key = read_public_key(access.host_key);
}

Link::Link(zmq::context_t& context, const Route& route)
    : has_keys_(route.secret_key.has_value()),
      dealer_(open_socket(context, zmq::socket_type::dealer)),
      monitor_(context, dealer_,
               ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH |
                   ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL) {
  dealer_.set(zmq::sockopt::immediate, true);
  dealer_.set(zmq::sockopt::sndhwm, 128);
  dealer_.set(zmq::sockopt::rcvhwm, 64);
  // An oversized message up to this size is refused with its cause; past it, the connection closes.
  dealer_.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(2 * limits::message_bytes));
  // Together these find a host within about a second of its return.
  dealer_.set(zmq::sockopt::reconnect_ivl, 50);
  dealer_.set(zmq::sockopt::reconnect_ivl_max, 400);
  dealer_.set(zmq::sockopt::connect_timeout, 600);
  dealer_.set(zmq::sockopt::handshake_ivl, 5000);
  dealer_.set(zmq::sockopt::ipv6, route.uses_ipv6);
  if (has_keys_) {
    dealer_.set(zmq::sockopt::curve_serverkey, zmq::buffer(route.host_key));
    dealer_.set(zmq::sockopt::curve_secretkey, zmq::buffer(*route.secret_key));
    dealer_.set(zmq::sockopt::curve_publickey, zmq::buffer(public_key_of(*route.secret_key)));
  }
  dealer_.connect(route.address.text());
}

Link::News Link::news() {
  News news;
  while (const auto event = monitor_.next()) {
    if (event->kind == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      news = {.connected = true};
    } else if (event->kind == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
      news = {.trouble = "the host does not allow this display's key", .refused = true};
    } else if (event->detail == ZMQ_PROTOCOL_ERROR_ZMTP_MECHANISM_MISMATCH) {
      news = {.trouble = has_keys_ ? "the host uses no keys, so leave out --key and --host-key"
                                   : "the host needs keys (--key and --host-key)",
              .refused = true};
    } else if (!news.refused) {
      news.trouble = has_keys_ ? "the handshake fails, so the host's public key is probably wrong"
                               : "the handshake fails, so it needs keys or is no Epipole host";
    }
  }
  return news;
}

void Link::add_sockets_to(std::vector<zmq::socket_t*>& sockets) {
  sockets.insert(sockets.end(), {&dealer_, &monitor_.socket()});
}

}  // namespace epipole::net
