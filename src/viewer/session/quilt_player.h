#pragma once

#include "io/video/video_reader.h"
#include "jobs/inputs/quilt_picture.h"
#include "platform/file_watcher.h"

namespace epipole::viewer {

/// The quilts of a file: a picture's one, or those of a video, over and over, at their own pace or
/// slower.
class QuiltPlayer {
 public:
  /// The first two are as for read_quilt(). With `watch`, it begins anew whenever the file changes.
  QuiltPlayer(std::string path, std::optional<double> usual_aspect, bool watch, Warn warn);

  /// Until next() is worth calling again.
  [[nodiscard]] double seconds_to_wait() const;
  /// Nothing if there is no new quilt. Throws Error, after which only a watched file can go on.
  std::optional<PackedPicture> next();
  [[nodiscard]] bool has_ended() const { return !watcher_ && !facts_; }

 private:
  PackedPicture begin();
  PackedPicture next_frame();

  std::string path_;
  std::optional<double> usual_aspect_;
  Warn warn_;
  std::optional<FileWatcher> watcher_;
  /// Of a video, while it plays.
  std::optional<VideoFacts> facts_;
  std::optional<VideoReader> reader_;
  std::optional<DisplayModel> layout_;
  bool has_begun_ = false;
  double due_ = 0;
};

}  // namespace epipole::viewer
