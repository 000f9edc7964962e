#pragma once

#include <filesystem>

#include "io/video_reader.h"

namespace epipole {

/// By its extension: .mp4, .mov, .mkv or .webm.
bool names_a_video(const std::string& path);

/// Writes a video through the `ffmpeg` program. A .mkv is lossless. Until finish() succeeds there
/// is no new file, and an old one is unharmed.
class VideoWriter {
 public:
  /// It has the rate of `facts`, and the first sound track of the file `original` if that has one.
  VideoWriter(std::string path, glm::ivec2 size, const VideoFacts& facts,
              const std::string& original, std::optional<double> most_seconds = {});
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
