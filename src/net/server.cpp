#include "net/server.h"

namespace epipole::net {
namespace {

constexpr double peer_lifetime_seconds = 10;
// A recorder misses frames once it falls further behind than these limits.
constexpr std::size_t backlog_frames = 256;
constexpr std::size_t backlog_bytes = 256'000'000;

}  // namespace

bool Server::is_followed() const {
  return std::ranges::any_of(peers_, [](const auto& entry) { return entry.second.follows; });
}

void Server::publish(EncodedFrame frame) {
  frames_bytes_ += frame.new_bytes;
  const Shared& newest = frames_.emplace_back(std::make_shared<EncodedFrame>(std::move(frame)));
  if (!key_frame_ || !key_frame_->stamp.same_scene(newest->stamp)) key_frame_ = newest;
  for (auto peer = peers_.begin(); peer != peers_.end();) {
    peer = offer_frame(peer->first, peer->second) ? std::next(peer) : peers_.erase(peer);
  }
  const std::size_t max_frames = is_followed() ? backlog_frames : 1;
  while (frames_.size() > max_frames || (frames_.size() > 1 && frames_bytes_ > backlog_bytes)) {
    frames_bytes_ -= frames_.front()->new_bytes;
    frames_.pop_front();
  }
}

bool Server::offer_frame(const std::string& name, Peer& peer) {
  if (!peer.waiting || frames_.empty()) return true;
  Shared frame = frames_.back();
  if (peer.had.epoch != frame->stamp.epoch && frame->stamp.number < peer.first_number) return true;
  if (peer.want == wire::Want::key_frame) {
    frame = key_frame_;
  } else if (peer.had.epoch == frame->stamp.epoch) {
    if (peer.had.number >= frame->stamp.number) return true;
    if (peer.want == wire::Want::following) {
      frame = *std::ranges::upper_bound(frames_, peer.had.number, {},
                                        [](const Shared& kept) { return kept->stamp.number; });
    }
  }
  peer.waiting = false;
  peer.sent = frame;
  return send_(name, frame->message);
}

void Server::note_request(const std::string& peer, const wire::Next& next) {
  const auto want = read_enum<wire::Want>(next.want(), "kind of request");
  if (!peers_.contains(peer)) {
    check_limit(peers_.size() + 1, limits::displays, "displays");
    peers_[peer].first_number = announced_;
  }
  Peer& state = peers_[peer];
  state.heard = Clock::now();
  state.waiting = true;
  state.follows |= want == wire::Want::following;
  state.want = want;
  state.had = {next.epoch(), next.number()};
  if (!offer_frame(peer, state)) peers_.erase(peer);
}

std::string Server::piece(const Peer* peer, const wire::Fetch& fetch) const {
  const auto name = recast<Name>(*fetch.name());
  check_limit(fetch.count(), piece_bytes, "bytes in a piece");
  if (fetch.offset() > name.size || fetch.count() > name.size - fetch.offset()) {
    fail("a piece is past the end of its resource");
  }
  if (peer != nullptr && peer->sent) {
    const Catalogue& catalogue = *peer->sent->catalogue;
    if (const auto found = catalogue.find(name); found != catalogue.end()) {
      Builder builder(fetch.count() + 256);
      const auto bytes = builder.CreateVector(
          reinterpret_cast<const std::uint8_t*>(found->second->data()) + fetch.offset(),
          fetch.count());
      return finish_message(builder,
                            wire::CreateData(builder, fetch.name(), fetch.offset(), bytes));
    }
  }
  return make_message(wire::CreateMissing, fetch.name());
}

void Server::answer(const std::string& peer, const Message& request) {
  const auto found = peers_.find(peer);
  Peer* known = found == peers_.end() ? nullptr : &found->second;
  if (known != nullptr) known->heard = Clock::now();
  // The next Pong tells a forgotten display to ask again.
  const auto reply = [&](const std::string& message) {
    if (!send_(peer, message)) peers_.erase(peer);
  };
  if (const auto* next = request.as<wire::Next>()) {
    note_request(peer, *next);
  } else if (const auto* fetch = request.as<wire::Fetch>()) {
    reply(piece(known, *fetch));
  } else if (request.as<wire::Ping>() != nullptr) {
    reply(make_message(wire::CreatePong, known == nullptr, known != nullptr && known->waiting));
  } else if (const auto* refusal = request.as<wire::Refusal>()) {
    notices_.post("a display refused a message: " + reason_of(*refusal));
  } else {
    fail("a host takes no {} message", request.kind());
  }
}

void Server::handle(const std::string& peer, std::string request) {
  try {
    answer(peer, Message(std::move(request), limits::request_bytes));
  } catch (const Error& error) {
    refuse(peer, error.what());
  }
}

void Server::refuse(const std::string& peer, std::string_view cause) {
  notices_.post(fmt::format("refused a display's message: {}", cause));
  send_(peer, make_refusal(cause));
}

void Server::expire() {
  std::erase_if(peers_, [](const auto& entry) {
    return seconds_since(entry.second.heard) > peer_lifetime_seconds;
  });
}

}  // namespace epipole::net
