#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <thread>
#include <vector>
#include <zmq.hpp>

namespace epipole::net {

/// Opens a socket that discards unsent messages when it closes.
zmq::socket_t open_socket(zmq::context_t& context, zmq::socket_type type);

/// Returns the parts of the next message, or none if no message is waiting.
std::vector<zmq::message_t> receive(zmq::socket_t& socket);

/// Sends a message without waiting. Returns false if the queue is full or the peer is gone.
bool send(zmq::socket_t& socket, std::initializer_list<std::string_view> parts);

void wait_for_any(const std::vector<zmq::socket_t*>& sockets, int milliseconds);

/// Tells what happens to a socket's connections. Destroy it before the socket.
class Monitor {
 public:
  /// Describes one event of a connection.
  struct Event {
    int kind = 0;  ///< This is one of the ZMQ_EVENT_ constants.
    int detail = 0;
  };

  Monitor(zmq::context_t& context, zmq::socket_t& watched, int kinds);
  ~Monitor();
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

  std::optional<Event> next();
  zmq::socket_t& socket() { return events_; }

 private:
  zmq::socket_t& watched_;
  zmq::socket_t events_;
};

/// Wakes a thread that waits on socket(). One other thread at a time may ring.
class Wakeup {
 public:
  explicit Wakeup(zmq::context_t& context);

  void ring() { send(sender_, {""}); }
  void silence();
  zmq::socket_t& socket() { return receiver_; }

 private:
  zmq::socket_t receiver_;
  zmq::socket_t sender_;
};

}  // namespace epipole::net
