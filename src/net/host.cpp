#include <atomic>
#include <condition_variable>

#include "epipole/stream.h"
#include "net/codec/stamper.h"
#include "net/server.h"
#include "net/transport/listener.h"
#include "platform/signals.h"
#include "scene/frame_checker.h"

namespace epipole {
namespace {

// Frames are dropped once encoding falls this far behind the program.
constexpr std::size_t max_waiting_frames = 32;

}  // namespace

// Encoding has its own thread, so that a large new mesh delays neither the program nor heartbeats.
struct Host::State {
  State(const HostOptions& options, Warn warn_of)
      : warn(std::move(warn_of)), listener(context, options) {}

  Warn warn;
  net::Clock::time_point start = net::Clock::now();
  net::Stamper stamper;
  FrameChecker checker;
  net::Notices notices;
  zmq::context_t context;
  net::Listener listener;
  net::Wakeup wakeup{context};
  std::atomic<bool> followed = false;
  std::atomic<std::uint64_t> published = 0;

  std::mutex mutex;
  std::condition_variable_any frame_waiting;
  std::deque<StreamFrame> waiting;
  std::vector<net::EncodedFrame> encoded;
  std::exception_ptr failure;

  std::jthread server_thread =
      start_without_signals([this](const std::stop_token& stop) { serve(stop); });
  std::jthread encoder_thread =
      start_without_signals([this](const std::stop_token& stop) { encode(stop); });

  void note_failure() {
    const std::scoped_lock lock(mutex);
    failure = std::current_exception();
  }

  // Drops the oldest frames, but not the one that began the newest scene.
  void thin_out(std::size_t most) {
    while (waiting.size() > most) {
      const bool is_key = waiting.front().stamp.number == waiting.back().stamp.key_frame;
      waiting.erase(waiting.begin() + (is_key ? 1 : 0));
    }
  }

  void encode(const std::stop_token& stop) {
    net::FrameEncoder encoder;
    for (;;) {
      std::unique_lock lock(mutex);
      frame_waiting.wait(lock, stop, [&] { return !waiting.empty(); });
      if (stop.stop_requested()) return;
      if (!followed) thin_out(2);
      const StreamFrame next = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      try {
        net::EncodedFrame frame = encoder.encode(next.frame, next.stamp);
        const std::scoped_lock again(mutex);
        encoded.push_back(std::move(frame));
        wakeup.ring();
      } catch (const std::exception&) {
        published = 0;  // No display is to wait for this frame.
        note_failure();
      }
    }
  }

  void serve_once(net::Server& server) {
    wakeup.silence();
    std::unique_lock lock(mutex);
    std::vector<net::EncodedFrame> frames = std::exchange(encoded, {});
    lock.unlock();
    for (net::EncodedFrame& frame : frames) server.publish(std::move(frame));
    listener.guard(notices);
    // The loop is bounded, so that new frames get their turn during a large download.
    for (int i = 0; i < 64; ++i) {
      const std::vector<zmq::message_t> parts = net::receive(listener.router());
      if (parts.empty()) break;
      if (parts.size() == 2) {
        server.announce(published);
        server.handle(parts[0].to_string(), parts[1].to_string());
      } else {
        server.refuse(parts[0].to_string(), "a message must have one part");
      }
    }
    server.expire();
    followed = server.is_followed();
  }

  void serve(const std::stop_token& stop) {
    net::Server server(
        [&](const std::string& peer, std::string_view message) {
          return net::send(listener.router(), {peer, message});
        },
        notices);
    std::vector<zmq::socket_t*> sockets = listener.sockets();
    sockets.push_back(&wakeup.socket());
    while (!stop.stop_requested()) {
      net::wait_for_any(sockets, 50);
      try {
        serve_once(server);
      } catch (const std::exception&) {
        note_failure();
      }
    }
  }
};

Host::Host(const HostOptions& options, Warn warn) try
    : state_(std::make_unique<State>(options, std::move(warn))) {
} catch (const zmq::error_t& error) {
  fail("cannot listen on {}: {}", options.address, error.what());
}
Host::~Host() = default;
Host::Host(Host&&) noexcept = default;
Host& Host::operator=(Host&&) noexcept = default;

std::uint64_t Host::publish(Frame frame) {
  State& state = *state_;
  state.notices.deliver(state.warn);
  const Frame* sent = net::forwarded_part(frame);
  if (sent == nullptr) return state.stamper.last_number();
  state.checker.check(*sent);
  const Stamp stamp = state.stamper.next(*sent, net::seconds_since(state.start));
  StreamFrame next{sent == &frame ? std::move(frame) : Frame(*sent), stamp};

  std::unique_lock lock(state.mutex);
  state.waiting.push_back(std::move(next));
  state.published = stamp.number;
  state.thin_out(max_waiting_frames);
  const std::exception_ptr failure = std::exchange(state.failure, nullptr);
  lock.unlock();
  state.frame_waiting.notify_one();
  if (failure) std::rethrow_exception(failure);
  return stamp.number;
}

void Host::reframe() { state_->stamper.reframe(); }

const std::string& Host::address() const { return state_->listener.address(); }

}  // namespace epipole
