#include "vision/faces/head_thread.h"

#include "base/fail.h"

namespace epipole::vision {

using namespace std::chrono_literals;

HeadThread::HeadThread(const std::string& video, std::unique_ptr<FaceTracker> tracker,
                       std::function<void()> on_news)
    : tracker_(std::move(tracker)),
      reader_(video, {.paced = true}),
      on_news_(std::move(on_news)),
      thread_([this] { run(); }) {
  std::unique_lock lock(mutex_);
  started_.wait_for(lock, 15s, [&] { return news_.has_value(); });
  const std::optional<News> first = news_;
  lock.unlock();
  if (first && first->error.empty()) return;
  stop();
  if (first) throw Error(first->error);
  fail("{}: no picture came in 15 seconds; see that the camera is switched on", video);
}

HeadThread::~HeadThread() { stop(); }

void HeadThread::stop() {
  stops_ = true;
  reader_.cancel();
  thread_.join();
}

HeadThread::News HeadThread::news() const {
  const std::scoped_lock lock(mutex_);
  return *news_;
}

void HeadThread::publish(News news) {
  {
    const std::scoped_lock lock(mutex_);
    // A tremble is ignored, so that the picture can rest.
    constexpr double trembling_lean = 0.002;
    constexpr double trembling_distance = 0.01;
    if (news_ && news.head != Head{} &&
        glm::distance(news.head.lean, news_->head.lean) < trembling_lean &&
        std::abs(news.head.distance - news_->head.distance) < trembling_distance)
      news.head = news_->head;
    if (news == news_) return;
    news_ = std::move(news);
  }
  started_.notify_all();
  on_news_();
}

void HeadThread::run() {
  using Clock = std::chrono::steady_clock;
  HeadFollower follower;
  News news;
  Image frame;
  try {
    for (Clock::time_point last = Clock::now(); reader_.read(frame);) {
      const std::chrono::duration<double> time = Clock::now() - last;
      last = Clock::now();
      if (recentres_.exchange(false)) follower.recentre();
      const std::optional<Face> face = tracker_->track(frame);
      news = {follower.follow(face, frame.size(), std::min(time.count(), 0.2)), face.has_value()};
      publish(news);
    }
  } catch (const std::exception& error) {
    news.error = error.what();
  }
  news.sees_face = false;
  while (news.head != Head{} && !stops_) {
    std::this_thread::sleep_for(30ms);
    news.head = follower.follow(std::nullopt, frame.size(), 0.03);
    publish(news);
  }
  news.has_ended = true;
  publish(news);
}

}  // namespace epipole::vision
