#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "io/image/photo.h"
#include "io/video/video_reader.h"

namespace epipole::ar {

/// Reads the frames of a photo, a video or a live camera.
class Footage {
 public:
  /// Throws Error.
  explicit Footage(std::string path);
  ~Footage();
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Photo* photo() const { return photo_ ? &*photo_ : nullptr; }
  [[nodiscard]] bool is_live() const { return names_a_camera(path_); }
  [[nodiscard]] const VideoFacts& facts() const { return facts_; }

  /// Hands `visit` about `count` frames, spread over the footage, until it returns false. A camera
  /// gives its next frames, a tenth of a second apart. read() still begins at the beginning.
  /// The frames of a file are spread over at most its first `seconds`.
  void sample(int count, const std::function<bool(const Image&)>& visit, double seconds = 1e9);
  /// Reads the next frame, or a camera's latest. Returns false at the end. Throws Error.
  bool read(Image& frame);
  /// Describes any fault in the file that was passed over. It is empty if there was none.
  [[nodiscard]] std::string complaint() const { return reader_ ? reader_->complaint() : ""; }

 private:
  [[nodiscard]] std::unique_ptr<VideoReader> open(int step) const;
  void keep_latest();

  std::string path_;
  std::optional<Photo> photo_;
  bool photo_is_read_ = false;
  VideoFacts facts_;
  std::unique_ptr<VideoReader> reader_;

  /// A camera does not wait, so a thread takes its frames and keeps the latest.
  std::mutex mutex_;
  std::condition_variable arrived_;
  Image latest_;
  bool has_ended_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace epipole::ar
