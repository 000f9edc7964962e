#pragma once

#include <filesystem>

#include "io/video_reader.h"

namespace epipole {

/// By its extension: .mp4, .mov, .mkv or .webm.
bool names_a_video(const std::string& path);

bool names_a_video_or_gif(const std::string& path);

/// What a video's frames hold.
struct VideoLayout {
  /// Several views, side by side.
  bool has_tiles = false;
  /// Matroska's name for how two eyes' views lie, such as "left_right", or empty.
  std::string stereo{};
  /// Neighbouring pixels belong to different views, so that nothing may be lost.
  bool is_exact = false;
  /// All frames fit in memory at once.
  bool is_short = false;
};

/// Writes a video or a GIF through the `ffmpeg` program. A .mkv is lossless. Until finish()
/// succeeds there is no new file, and an old one is unharmed.
class VideoWriter {
 public:
  /// It has the rate of `facts`, and the first sound track of the file `original` if that has one.
  VideoWriter(std::string path, glm::ivec2 size, const VideoFacts& facts,
              const std::string& original, std::optional<double> most_seconds = {},
              const VideoLayout& layout = {});
  ~VideoWriter();
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;

  /// Both throw Error.
  void write(const Image& frame);
  void finish();

 private:
  std::string path_;
  std::filesystem::path temporary_;
  glm::ivec2 size_;
  std::optional<Ffmpeg> ffmpeg_;
};

}  // namespace epipole
