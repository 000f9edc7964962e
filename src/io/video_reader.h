#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "epipole/image.h"

namespace epipole {

/// The frames of a video file or a camera, through the `ffmpeg` program.
class VideoReader {
 public:
  struct Options {
    /// Wider frames are made smaller.
    int most_width = 640;
    /// Gives a file's frames at their own pace, as a camera would.
    bool paced = false;
  };

  /// `path` is a file, or a camera such as /dev/video0. Throws Error with what to do.
  VideoReader(std::string path, const Options& options);
  ~VideoReader();
  VideoReader(const VideoReader&) = delete;
  VideoReader& operator=(const VideoReader&) = delete;

  /// Waits for the next frame. False at the end, or once cancelled. Throws Error.
  bool read(Image& frame);
  /// Any thread may call it.
  void cancel() const;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  /// Throws Error if ffmpeg has failed.
  void check_ending() const;

  std::string path_;
  File frames_{nullptr, std::fclose};
  File complaints_{std::tmpfile(), std::fclose};
  int process_ = 0;
};

}  // namespace epipole
