#pragma once

#include <optional>

#include "epipole/image.h"
#include "io/image/colour_transform.h"
#include "io/video/ffmpeg.h"
#include "platform/cameras.h"

namespace epipole {

/// Holds what a video file says of itself.
struct VideoFacts {
  /// These give the frames a second, as a fraction such as "30000/1001" and as a number.
  std::string rate_text = "30";
  double rate = 30;
  /// The video's length, or 0 if it is not known.
  double seconds = 0;
  /// The codec of the first sound track. It is empty if there is no sound.
  std::string sound{};
  /// The ffmpeg filters that make its pixels sRGB, each followed by a comma.
  std::string to_srgb{};
  bool is_hdr = false;
  /// This is true if the codec may keep parts of one frame, noise and all, for the next.
  bool is_lossy = false;
  /// The counter-clockwise quarter turns, from 0 to 3, that make the stored frames upright.
  int quarter_turns = 0;
  /// ffmpeg's name for the transfer curve of the frames as they are read.
  std::string transfer = "iec61966-2-1";
  /// The filter that makes interlaced frames whole, followed by a comma, or empty.
  std::string deinterlacing{};
  /// Brings frames with other primaries to those of sRGB. It is null if they need no change.
  std::shared_ptr<const ColourTransform> primaries{};
};

/// Reads a video's facts. A camera gets the defaults. Throws Error.
VideoFacts probe_video(const std::string& path);

/// Reads the frames of a video file or a camera through the `ffmpeg` program. They come upright and
/// with square pixels.
class VideoReader {
 public:
  /// Says how the frames are to be read.
  struct Options {
    /// Wider frames are made smaller.
    int max_width = 640;
    /// Gives a file's frames at their own pace, as a camera would.
    bool paced = false;
    /// If the facts are given, frames come at an even rate, deinterlaced, and with their colours
    /// mapped to sRGB.
    std::optional<VideoFacts> facts{};
    /// Only one frame in every `step` is given.
    int step = 1;
    /// The seconds to skip at a file's start.
    double start = 0;
  };

  /// `path` is a file, or a camera such as /dev/video0. Throws an Error that says what to do.
  VideoReader(std::string path, const Options& options);

  /// Waits for the next frame. Returns false at the end, or once cancelled. Throws Error.
  bool read(Image& frame);
  /// Stops the reading. Any thread may call it.
  void cancel() const { ffmpeg_->cancel(); }
  /// Describes any fault in the file that ffmpeg passed over. It is empty if there was none.
  [[nodiscard]] std::string complaint() const { return complaint_of(*ffmpeg_); }

 private:
  std::string path_;
  std::shared_ptr<const ColourTransform> primaries_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace epipole
