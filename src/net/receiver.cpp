#include <atomic>
#include <condition_variable>

#include "epipole/stream.h"
#include "net/connection.h"
#include "platform/signals.h"

namespace epipole {
namespace {

// With every_frame, this many frames may wait to be read. Any more stay in the host's backlog.
constexpr std::size_t max_unread_frames = 8;

}  // namespace

/// Holds what the receiver shares with its background thread.
struct Receiver::State {
  ReceiverOptions options;
  Warn warn;
  net::Route route{options.address, options.access};
  net::Notices notices{};
  std::atomic<std::size_t> bytes_received = 0;

  std::mutex mutex{};
  std::condition_variable changed{};
  std::deque<StreamFrame> waiting{};
  std::string failure{};

  std::jthread thread = start_without_signals([this](const std::stop_token& stop) {
    try {
      follow(stop);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex);
      failure = error.what();
      changed.notify_one();
    }
  });

  void follow(const std::stop_token& stop) {
    net::Connection connection(options, route, notices);
    bool hungry = true;
    while (!stop.stop_requested()) {
      std::optional<StreamFrame> frame = connection.step(hungry);
      bytes_received = connection.bytes_received();
      std::unique_lock lock(mutex);
      if (frame && !options.every_frame) waiting.clear();
      if (frame) waiting.push_back(std::move(*frame));
      hungry = waiting.size() < max_unread_frames;
      lock.unlock();
      if (frame) changed.notify_one();
    }
  }
};

Receiver::Receiver(const ReceiverOptions& options, Warn warn)
    : state_(new State{options, std::move(warn)}) {}
Receiver::~Receiver() = default;
Receiver::Receiver(Receiver&&) noexcept = default;
Receiver& Receiver::operator=(Receiver&&) noexcept = default;

std::optional<StreamFrame> Receiver::next(double seconds) {
  check_option(seconds, 0, 1e9, "the time to wait");
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  state.changed.wait_for(lock, std::chrono::duration<double>(seconds),
                         [&] { return !state.waiting.empty() || !state.failure.empty(); });
  std::optional<StreamFrame> frame;
  if (!state.waiting.empty()) {
    frame = std::move(state.waiting.front());
    state.waiting.pop_front();
  }
  const std::string failure = state.failure;
  lock.unlock();
  state.notices.deliver(state.warn);
  if (!frame && !failure.empty()) fail("{}: {}", state.route.address.text(), failure);
  return frame;
}

StreamFrame Receiver::next() {
  for (;;) {
    if (std::optional<StreamFrame> frame = next(0.25)) return std::move(*frame);
  }
}

std::size_t Receiver::bytes_received() const { return state_->bytes_received; }

}  // namespace epipole
