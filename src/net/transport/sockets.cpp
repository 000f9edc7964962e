#include "net/transport/sockets.h"

#include <fmt/format.h>

#include <cstring>
#include <random>
#include <zmq_addon.hpp>

namespace epipole::net {
namespace {

std::string unique_endpoint() {
  std::random_device random;
  return fmt::format("inproc://{:08x}{:08x}", random(), random());
}

}  // namespace

zmq::socket_t open_socket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket(context, type);
  socket.set(zmq::sockopt::linger, 0);
  return socket;
}

std::vector<zmq::message_t> receive(zmq::socket_t& socket) {
  std::vector<zmq::message_t> parts;
  if (!zmq::recv_multipart(socket, std::back_inserter(parts), zmq::recv_flags::dontwait)) return {};
  return parts;
}

bool send(zmq::socket_t& socket, std::initializer_list<std::string_view> parts) {
  for (const std::string_view& part : parts) {
    const int more = &part + 1 == parts.end() ? 0 : ZMQ_SNDMORE;
    if (zmq_send(socket.handle(), part.data(), part.size(), ZMQ_DONTWAIT | more) < 0) return false;
  }
  return true;
}

void wait_for_any(const std::vector<zmq::socket_t*>& sockets, int milliseconds) {
  std::vector<zmq_pollitem_t> items;
  items.reserve(sockets.size());
  for (zmq::socket_t* socket : sockets) items.push_back({socket->handle(), 0, ZMQ_POLLIN, 0});
  zmq_poll(items.data(), static_cast<int>(items.size()), milliseconds);
}

Monitor::Monitor(zmq::context_t& context, zmq::socket_t& watched, int kinds)
    : watched_(watched), events_(open_socket(context, zmq::socket_type::pair)) {
  const std::string endpoint = unique_endpoint();
  if (zmq_socket_monitor(watched.handle(), endpoint.c_str(), kinds) != 0) throw zmq::error_t();
  events_.connect(endpoint);
}

Monitor::~Monitor() { zmq_socket_monitor(watched_.handle(), nullptr, 0); }

std::optional<Monitor::Event> Monitor::next() {
  const std::vector<zmq::message_t> parts = receive(events_);
  if (parts.empty()) return std::nullopt;
  // By zmq_socket_monitor(3), an event has 16 bits of kind and then 32 bits of detail.
  std::uint16_t kind = 0;
  std::int32_t detail = 0;
  std::memcpy(&kind, parts[0].data(), sizeof kind);
  std::memcpy(&detail, parts[0].data<char>() + sizeof kind, sizeof detail);
  return Event{kind, detail};
}

Wakeup::Wakeup(zmq::context_t& context)
    : receiver_(open_socket(context, zmq::socket_type::pair)),
      sender_(open_socket(context, zmq::socket_type::pair)) {
  const std::string endpoint = unique_endpoint();
  receiver_.bind(endpoint);
  sender_.connect(endpoint);
}

void Wakeup::silence() {
  while (!receive(receiver_).empty()) {
  }
}

}  // namespace epipole::net
