#pragma once

#include <deque>
#include <functional>

#include "net/codec/frame_encoder.h"
#include "net/transport/notices.h"

namespace epipole::net {

/// Runs a host's side of the protocol, without sockets. It sends only what it is asked for, so a
/// slow or absent display costs one frame of memory and no time.
class Server {
 public:
  /// Returns false if the message could not be queued.
  using Send = std::function<bool(const std::string& peer, std::string_view message)>;

  Server(Send send, Notices& notices) : send_(std::move(send)), notices_(notices) {}

  /// Says that the frame of this number is being encoded. A display that joins from now on gets no
  /// older one, so it shows what the program had published when it joined.
  void announce(std::uint64_t number) { announced_ = number; }
  void publish(EncodedFrame frame);
  /// Answers one request. A bad request is refused with its cause.
  void handle(const std::string& peer, std::string request);
  void refuse(const std::string& peer, std::string_view cause);
  /// Forgets the displays that have been silent for long.
  void expire();

  /// Returns true if any display wants every frame.
  [[nodiscard]] bool is_followed() const;

 private:
  using Shared = std::shared_ptr<const EncodedFrame>;
  /// Holds what the host knows of one display.
  struct Peer {
    Clock::time_point heard;
    bool waiting = false;
    bool follows = false;
    wire::Want want = wire::Want::newest;
    Stamp had;
    /// A display that has no frame of this host waits for this one.
    std::uint64_t first_number = 0;
    /// The last frame sent is kept, so that the display can fetch all of it however far the scene
    /// has moved on.
    Shared sent;
  };

  void answer(const std::string& peer, const Message& request);
  void note_request(const std::string& peer, const wire::Next& next);
  /// Returns false if the peer is to be forgotten.
  bool offer_frame(const std::string& name, Peer& peer);
  [[nodiscard]] std::string piece(const Peer* peer, const wire::Fetch& fetch) const;

  Send send_;
  Notices& notices_;
  std::map<std::string, Peer> peers_;
  /// This ends with the newest frame. It has older ones too if a display wants every frame.
  std::deque<Shared> frames_;
  std::size_t frames_bytes_ = 0;
  Shared key_frame_;
  std::uint64_t announced_ = 0;
};

}  // namespace epipole::net
