#pragma once

#include <functional>

#include "net/codec/frame_decoder.h"
#include "net/downloads.h"

namespace epipole::net {

/// Runs a display's side of the protocol, without sockets. It finishes one frame before it asks for
/// the next, so that even a slow link gets whole ones.
class Session {
 public:
  using Send = std::function<void(std::string_view message)>;

  Session(const ReceiverOptions& options, Send send);

  /// Asks for a frame, unless one is on its way.
  void ask();
  /// Forgets what was asked, as for a new connection. What has been received is kept.
  void restart();
  void ping() { send_(make_message(wire::CreatePing)); }

  /// Returns the frame, if this message completes one. Throws Error with the cause if the message
  /// is refused or is a refusal; the session can then go on.
  std::optional<StreamFrame> handle(std::string bytes);

  /// Returns true if, since restart(), the host has sent a piece or a whole frame, or has said that
  /// there is no newer frame.
  [[nodiscard]] bool has_progressed() const { return progressed_; }
  /// These say whether the host has named resources that have not all come, and how many pieces
  /// have come so far.
  [[nodiscard]] bool is_lacking() const { return lacking_; }
  [[nodiscard]] std::size_t piece_count() const { return pieces_; }

 private:
  std::optional<StreamFrame> dispatch(Message message);
  std::optional<StreamFrame> begin_frame(Message message);
  std::optional<StreamFrame> advance();
  void abandon_frame();

  Send send_;
  wire::Want want_;
  bool with_key_frame_;
  FrameDecoder decoder_;
  Downloads downloads_;

  bool asked_ = false;
  bool lacking_ = false;
  std::size_t pieces_ = 0;
  bool progressed_ = false;
  /// The frame whose resources are being fetched.
  std::optional<Message> pending_;
  Stamp had_;
  bool lacks_key_ = false;
  Stamp key_stamp_;
  std::shared_ptr<const Frame> key_;
};

}  // namespace epipole::net
