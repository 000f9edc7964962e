#pragma once

#include "io/video/video_reader.h"
#include "jobs/inputs/quilt_picture.h"
#include "platform/file_watcher.h"

namespace epipole::viewer {

/// Plays the quilts of a file. A picture has one, and those of a video repeat, at their own pace or
/// slower.
class QuiltPlayer {
 public:
  /// `path` and `usual_aspect` mean what they do for read_quilt(). With `watch`, the player starts
  /// again whenever the file changes.
  QuiltPlayer(std::string path, std::optional<double> usual_aspect, bool watch, Warn warn);

  /// Returns the time until next() is worth calling again.
  [[nodiscard]] double seconds_to_wait() const;
  /// Returns the next quilt, or nothing if there is no new one. Throws Error, after which only a
  /// watched file can go on.
  std::optional<PackedPicture> next();
  /// Returns a video's length, or 0.
  [[nodiscard]] double seconds() const { return facts_ ? facts_->seconds : 0; }
  [[nodiscard]] bool has_ended() const { return !watcher_ && !facts_; }

 private:
  PackedPicture begin();
  PackedPicture next_frame();

  std::string path_;
  std::optional<double> usual_aspect_;
  Warn warn_;
  std::optional<FileWatcher> watcher_;
  /// These are set only while a video plays.
  std::optional<VideoFacts> facts_;
  std::optional<VideoReader> reader_;
  std::optional<DisplayModel> layout_;
  bool has_begun_ = false;
  double due_ = 0;
};

}  // namespace epipole::viewer
