#include "ar/capture/footage.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "epipole/limits.h"

namespace epipole::ar {

Footage::Footage(std::string path) : path_(std::move(path)) {
  if (names_a_picture(path_)) {
    photo_ = read_photo(path_);
    facts_.quarter_turns = photo_->quarter_turns;
    return;
  }
  facts_ = probe_video(path_);
  if (!is_live()) return;
  reader_ = open(1);
  thread_ = std::thread([this] { keep_latest(); });
}

Footage::~Footage() {
  if (!thread_.joinable()) return;
  reader_->cancel();
  thread_.join();
}

std::unique_ptr<VideoReader> Footage::open(int step) const {
  return std::make_unique<VideoReader>(
      path_,
      VideoReader::Options{.max_width = limits::texture_side, .facts = facts_, .step = step});
}

void Footage::keep_latest() {
  std::exception_ptr failure;
  try {
    for (Image frame; reader_->read(frame); arrived_.notify_one()) {
      const std::scoped_lock lock(mutex_);
      std::swap(latest_, frame);
    }
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  failure_ = failure;
  has_ended_ = true;
  arrived_.notify_one();
}

bool Footage::read(Image& frame) {
  if (photo_) {
    if (std::exchange(photo_is_read_, true)) return false;
    frame = photo_->image;
    return true;
  }
  if (!thread_.joinable()) {
    if (!reader_) reader_ = open(1);
    return reader_->read(frame);
  }
  std::unique_lock lock(mutex_);
  if (!arrived_.wait_for(lock, std::chrono::seconds(15),
                         [&] { return has_ended_ || !latest_.empty(); }))
    fail("{}: no picture came in 15 seconds; see that the camera is switched on", path_);
  if (failure_) std::rethrow_exception(failure_);
  frame = std::exchange(latest_, {});
  return !frame.empty();
}

void Footage::sample(int count, const std::function<bool(const Image&)>& visit, double seconds) {
  Image frame;
  if (photo_) {
    visit(photo_->image);
  } else if (is_live()) {
    for (int i = 0; i < count && read(frame) && visit(frame); ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  } else {
    const auto reader = open(static_cast<int>(std::clamp(
        (facts_.seconds > 0 ? std::min(facts_.seconds, seconds) : 0) * facts_.rate / count, 1.0,
        1e6)));
    while (reader->read(frame) && visit(frame)) continue;
  }
}

}  // namespace epipole::ar
