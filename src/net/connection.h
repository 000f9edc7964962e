#pragma once

#include "net/session.h"
#include "net/transport/link.h"
#include "net/transport/notices.h"

namespace epipole::net {

/// Keeps a session with a host alive.
///
/// After a loss TCP waits ever longer to send again, up to minutes. So when the link falls silent
/// a second one is opened, and whichever the host is heard on first is kept.
class Connection {
 public:
  Connection(const ReceiverOptions& options, Route route, Notices& notices);

  /// Works for up to 50 ms, and gives a frame if one became whole. It asks for frames only if
  /// `hungry`. Throws Error when it gives up.
  std::optional<StreamFrame> step(bool hungry);

  [[nodiscard]] std::size_t bytes_received() const { return bytes_received_; }

 private:
  /// Reads the link's events, and returns whether it has newly connected.
  bool hear_news(Link& link);
  void watch_silence();
  /// Watches for a host that answers, and yet gives no frame.
  void watch_progress();
  void try_spare();
  std::optional<StreamFrame> read();
  /// Reports a fault, as an error before the first frame and as a warning after it.
  void complain(const std::string& cause);

  zmq::context_t context_;
  Route route_;
  std::optional<double> timeout_;
  Notices& notices_;
  std::unique_ptr<Link> link_;
  std::unique_ptr<Link> spare_;
  Session session_;

  /// The time in seconds, leaving out any time for which this process was stopped.
  double now_ = 0;
  Clock::time_point last_step_ = Clock::now();
  double heard_ = 0;
  double fed_ = 0;
  std::size_t pieces_ = 0;
  double pinged_ = 0;
  double spare_opened_ = 0;
  double quiet_until_ = 0;
  /// The seconds of silence after which a spare link is tried.
  double patience_ = 1;

  bool answered_ = false;
  bool has_frame_ = false;
  bool away_ = false;
  bool told_of_wait_ = false;
  std::string trouble_;
  std::size_t bytes_received_ = 0;
};

}  // namespace epipole::net
