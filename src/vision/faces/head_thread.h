#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "io/video/video_reader.h"
#include "vision/faces/head.h"

namespace epipole::vision {

/// Follows a head in a thread of its own. The camera is open for as long as this lives.
class HeadThread {
 public:
  /// Holds the latest result of tracking.
  struct News {
    Head head{};
    bool sees_face = false;
    /// This is true once the video is over, and the head is at rest.
    bool has_ended = false;
    /// Says why the video ended, if it failed.
    std::string error{};

    bool operator==(const News&) const = default;
  };

  /// `video` names a camera or a file. The thread calls `on_news` after each change. Waits for the
  /// first frame, and throws Error if none comes.
  HeadThread(const std::string& video, std::unique_ptr<FaceTracker> tracker,
             std::function<void()> on_news);
  ~HeadThread();
  HeadThread(const HeadThread&) = delete;
  HeadThread& operator=(const HeadThread&) = delete;

  [[nodiscard]] News news() const;
  void recentre() { recentres_ = true; }

 private:
  void run();
  void publish(News news);
  void stop();

  std::unique_ptr<FaceTracker> tracker_;
  VideoReader reader_;
  std::function<void()> on_news_;
  std::atomic<bool> recentres_ = false;
  std::atomic<bool> stops_ = false;
  mutable std::mutex mutex_;
  std::condition_variable started_;
  std::optional<News> news_;
  std::thread thread_;
};

}  // namespace epipole::vision
