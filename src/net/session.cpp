#include "net/session.h"

#include <utility>

namespace epipole::net {

Session::Session(const ReceiverOptions& options, Send send)
    : send_(std::move(send)),
      want_(options.every_frame ? wire::Want::following : wire::Want::newest),
      with_key_frame_(options.with_key_frame),
      decoder_(options.cache_bytes) {}

void Session::ask() {
  if (asked_ || pending_) return;
  asked_ = true;
  send_(make_message(wire::CreateNext, had_.epoch, had_.number,
                     lacks_key_ ? wire::Want::key_frame : want_));
}

void Session::abandon_frame() {
  asked_ = false;
  pending_.reset();
  downloads_.want({});
}

void Session::restart() {
  abandon_frame();
  progressed_ = false;
}

std::optional<StreamFrame> Session::handle(std::string bytes) {
  std::string reason;
  try {
    Message message(std::move(bytes), limits::message_bytes);
    const auto* refusal = message.as<wire::Refusal>();
    if (refusal == nullptr) return dispatch(std::move(message));
    reason = "the host refused a message: " + reason_of(*refusal);
  } catch (const Error& error) {
    send_(make_refusal(error.what()));
    reason = fmt::format("refused the host's message: {}", error.what());
    // A bad frame is passed over, not asked for again.
    if (pending_ && !lacks_key_) had_ = stamp_of(*pending_->as<wire::Frame>());
  }
  abandon_frame();
  throw Error(reason);
}

std::optional<StreamFrame> Session::dispatch(Message message) {
  if (const auto* pong = message.as<wire::Pong>()) {
    if (pong->forgotten()) abandon_frame();
    progressed_ |= pong->idle();
    if (pong->idle() && !pending_) lacking_ = false;
    return std::nullopt;
  }
  if (message.as<wire::Frame>() != nullptr) return begin_frame(std::move(message));
  if (const auto* data = message.as<wire::Data>()) {
    progressed_ = true;
    ++pieces_;
    if (const auto bytes = downloads_.take(*data))
      decoder_.add(recast<Name>(*data->name()), *bytes);
    return advance();
  }
  if (const auto* missing = message.as<wire::Missing>()) {
    if (downloads_.awaits(recast<Name>(*missing->name()))) abandon_frame();
    return std::nullopt;
  }
  fail("a display takes no {} message", message.kind());
}

std::optional<StreamFrame> Session::begin_frame(Message message) {
  const Stamp stamp = stamp_of(*message.as<wire::Frame>());
  abandon_frame();
  if (!lacks_key_) {
    if (stamp.epoch == had_.epoch && stamp.number <= had_.number) return std::nullopt;
    lacks_key_ =
        with_key_frame_ && !stamp.same_scene(key_stamp_) && stamp.number != stamp.key_frame;
    if (lacks_key_) return std::nullopt;
  }
  pending_ = std::move(message);
  return advance();
}

std::optional<StreamFrame> Session::advance() {
  if (!pending_) return std::nullopt;
  const wire::Frame& frame = *pending_->as<wire::Frame>();
  if (downloads_.done()) downloads_.want(decoder_.lacks(frame));
  while (const auto request = downloads_.next_request()) send_(*request);
  lacking_ = !downloads_.done();
  if (lacking_) return std::nullopt;

  StreamFrame whole{decoder_.assemble(frame), stamp_of(frame)};
  pending_.reset();
  progressed_ = true;
  if (with_key_frame_ && !whole.stamp.same_scene(key_stamp_)) {
    const bool is_key = whole.stamp.number == whole.stamp.key_frame;
    key_ = is_key ? std::make_shared<Frame>(whole.frame) : nullptr;
    key_stamp_ = whole.stamp;
  }
  if (std::exchange(lacks_key_, false)) return std::nullopt;
  had_ = whole.stamp;
  whole.key = key_;
  return whole;
}

}  // namespace epipole::net
