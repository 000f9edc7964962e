#include "net/connection.h"

#include <utility>
#include "platform/network/host_names.h"

namespace epipole::net {
namespace {

constexpr double ping_seconds = 0.2;
constexpr double first_timeout_seconds = 10;
constexpr double later_timeout_seconds = 60;
constexpr double away_seconds = 2;
constexpr double max_patience_seconds = 16;

}  // namespace

Connection::Connection(const ReceiverOptions& options, Route route, Notices& notices)
    : route_(std::move(route)),
      timeout_(options.access.timeout),
      notices_(notices),
      link_(std::make_unique<Link>(context_, route_)),
      session_(options, [this](std::string_view message) { link_->send(message); }) {}

void Connection::complain(const std::string& cause) {
  if (!has_frame_) throw Error(cause);
  notices_.post(fmt::format("{}: {}", route_.address.text(), cause));
}

bool Connection::hear_news(Link& link) {
  const Link::News news = link.news();
  if (news.connected || !news.trouble.empty()) trouble_ = news.trouble;
  if (news.refused) complain(news.trouble);
  return news.connected;
}

void Connection::watch_silence() {
  const double silence = now_ - heard_;
  const double timeout =
      timeout_.value_or(answered_ ? later_timeout_seconds : first_timeout_seconds);
  if (timeout > 0 && silence > timeout) {
    if (!answered_) resolved(Address(route_.address));
    if (!trouble_.empty()) fail("gave up after {} s: {}", timeout, trouble_);
    fail("no answer for {} s; {}", timeout,
         answered_ ? "the host has gone" : "is a host running there?");
  }
  if (has_frame_ && silence > away_seconds && !std::exchange(away_, true)) {
    complain("the host is away; keeping its last frame");
  }
  if (silence < patience_) {
    spare_.reset();
  } else if (!spare_ || now_ - spare_opened_ > 2 * patience_) {
    spare_ = std::make_unique<Link>(context_, route_);
    spare_opened_ = now_;
  }
}

void Connection::watch_progress() {
  const bool fed = std::exchange(pieces_, session_.piece_count()) != session_.piece_count();
  // A silent host does not count here, because watch_silence() deals with it.
  if (fed || !session_.is_lacking() || now_ - heard_ > 1) fed_ = now_;
  const double timeout = timeout_.value_or(first_timeout_seconds);
  if (now_ - fed_ > (timeout > 0 ? timeout : first_timeout_seconds)) {
    fed_ = now_;
    const std::string cause = "the host answers, but does not send a resource that its frame names";
    if (timeout > 0) complain(cause);
    if (timeout == 0) notices_.post(cause);
  }
  if (answered_ && !has_frame_ && pieces_ == 0 && now_ > 5 && now_ - heard_ < 1 &&
      !std::exchange(told_of_wait_, true))
    notices_.post(fmt::format("{}: the host answers, but has no frame yet", route_.address.text()));
}

void Connection::try_spare() {
  if (hear_news(*spare_) || now_ == pinged_) spare_->send(make_message(wire::CreatePing));
  if (spare_->receive().empty()) return;
  // A link may be silent because it is too slow to carry one message in that time.
  if (answered_ && !session_.has_progressed()) {
    patience_ = std::min(2 * patience_, max_patience_seconds);
  }
  link_ = std::move(spare_);
  heard_ = now_;
  session_.restart();
}

std::optional<StreamFrame> Connection::read() {
  const std::vector<zmq::message_t> parts = link_->receive();
  if (parts.empty()) return std::nullopt;
  heard_ = now_;
  answered_ = true;
  bytes_received_ += parts[0].size();
  if (std::exchange(away_, false)) complain("the host is back");
  try {
    if (parts.size() > 1) {
      session_.restart();
      fail("refused the host's message: a message must have one part");
    }
    auto frame = session_.handle(parts[0].to_string());
    if (session_.has_progressed() && parts[0].size() < piece_bytes) patience_ = 1;
    // Asking again at once would only spin, if the host lacks what it names.
    constexpr double retry_seconds = 0.02;
    if (session_.is_lacking()) quiet_until_ = now_ + retry_seconds;
    if (frame) quiet_until_ = 0;
    has_frame_ |= frame.has_value();
    return frame;
  } catch (const Error& error) {
    quiet_until_ = now_ + ping_seconds;
    complain(error.what());
    return std::nullopt;
  }
}

std::optional<StreamFrame> Connection::step(bool hungry) {
  if (hungry && now_ >= quiet_until_) session_.ask();
  std::vector<zmq::socket_t*> sockets;
  link_->add_sockets_to(sockets);
  if (spare_) spare_->add_sockets_to(sockets);
  wait_for_any(sockets, hungry ? 50 : 5);
  now_ += std::min(seconds_since(std::exchange(last_step_, Clock::now())), 0.5);

  if (hear_news(*link_)) session_.restart();
  std::optional<StreamFrame> frame = read();
  watch_silence();
  watch_progress();
  if (now_ - pinged_ >= ping_seconds) {
    pinged_ = now_;
    // A Ping that came first would be told that the host has forgotten this display.
    if (hungry && now_ >= quiet_until_) session_.ask();
    session_.ping();
  }
  if (spare_) try_spare();
  return frame;
}

}  // namespace epipole::net
