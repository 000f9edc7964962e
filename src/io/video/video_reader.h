#pragma once

#include <optional>

#include "epipole/image.h"
#include "io/image/colour_transform.h"
#include "io/video/ffmpeg.h"
#include "platform/cameras.h"

namespace epipole {

/// What a video file says of itself.
struct VideoFacts {
  /// Frames a second, as a fraction such as "30000/1001", and as a number.
  std::string rate_text = "30";
  double rate = 30;
  /// 0 if it is not known.
  double seconds = 0;
  /// The codec of its first sound track, or empty.
  std::string sound{};
  /// The ffmpeg filters that make its pixels sRGB, each followed by a comma.
  std::string to_srgb{};
  bool is_hdr = false;
  /// From 0 to 3: how its stored frames are turned counter-clockwise to be upright.
  int quarter_turns = 0;
  /// ffmpeg's name for the transfer curve of the frames as they are read.
  std::string transfer = "iec61966-2-1";
  /// The filter that makes interlaced frames whole, followed by a comma, or empty.
  std::string deinterlacing{};
  /// Brings frames with other primaries to those of sRGB, or is null.
  std::shared_ptr<const ColourTransform> primaries{};
};

/// A camera has the defaults. Throws Error.
VideoFacts probe_video(const std::string& path);

/// The frames of a video file or a camera, upright and with square pixels, through the `ffmpeg`
/// program.
class VideoReader {
 public:
  struct Options {
    /// Wider frames are made smaller.
    int max_width = 640;
    /// Gives a file's frames at their own pace, as a camera would.
    bool paced = false;
    /// With these, frames come at an even rate, deinterlaced, and with their colours mapped to
    /// sRGB.
    std::optional<VideoFacts> facts{};
    /// Gives only one frame in so many.
    int step = 1;
  };

  /// `path` is a file, or a camera such as /dev/video0. Throws Error with what to do.
  VideoReader(std::string path, const Options& options);

  /// Waits for the next frame. False at the end, or once cancelled. Throws Error.
  bool read(Image& frame);
  /// Any thread may call it.
  void cancel() const { ffmpeg_->cancel(); }
  /// What ffmpeg found wrong with the file and passed over, or empty.
  [[nodiscard]] std::string complaint() const { return complaint_of(*ffmpeg_); }

 private:
  std::string path_;
  std::shared_ptr<const ColourTransform> primaries_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace epipole
