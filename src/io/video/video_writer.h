#pragma once

#include "io/video/video_reader.h"
#include "platform/pending_file.h"

namespace epipole {

/// Returns true if the path's extension is .mp4, .mov, .mkv or .webm.
bool names_a_video(const std::string& path);

bool names_a_video_or_gif(const std::string& path);

/// Describes what a video's frames hold.
struct VideoLayout {
  /// This is true if a frame holds several views side by side.
  bool has_tiles = false;
  /// Matroska's name for how two eyes' views lie, such as "left_right". It is empty for other
  /// videos.
  std::string stereo{};
  /// Neighbouring pixels belong to different views, so that nothing may be lost.
  bool is_exact = false;
  /// A pixel's width over its height, as a stereo player should show it.
  double pixel_aspect = 1;
  /// Makes an MP4 or MOV hold HEVC, however small its frames are.
  bool needs_hevc = false;
  /// All frames fit in memory at once.
  bool is_short = false;
};

/// Writes a video or a GIF through the `ffmpeg` program. A .mkv is lossless. Until finish()
/// succeeds there is no new file, and an old one is unharmed.
class VideoWriter {
 public:
  /// The video has the rate of `facts`, and the first sound track of the file `original` if that
  /// has one.
  VideoWriter(std::string path, glm::ivec2 size, const VideoFacts& facts,
              const std::string& original, std::optional<double> max_seconds = {},
              const VideoLayout& layout = {});

  /// Both throw Error.
  void write(const Image& frame);
  void finish();

 private:
  std::string path_;
  glm::ivec2 size_;
  std::optional<PendingFile> file_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace epipole
