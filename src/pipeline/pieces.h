#pragma once

#include "io/video_writer.h"

namespace epipole {

/// The frames of a video or the bands of a picture, as PNG files in a folder beside it. They
/// outlast a failure, and several processes may write them. Errors name the file at fault.
struct Pieces {
  std::string output{};
  std::size_t count = 0;
  /// Of the whole picture, or of a frame.
  glm::ivec2 size{0};
  /// Of a video, or else 0.
  double frame_rate = 0;
  VideoLayout layout{};
  bool has_alpha = false;
  int pixels_in_metre = 0;

  /// Those that the folder of `output` describes.
  static Pieces read(const std::string& output);

  [[nodiscard]] std::string folder() const { return output + ".parts"; }
  [[nodiscard]] std::string file(std::size_t index) const;
  [[nodiscard]] std::string sample_file(int shard, int shards) const;
  /// Makes the folder, and describes them there.
  void begin() const;
  [[nodiscard]] std::unique_ptr<VideoWriter> open_video() const;
  /// Makes the output of them, and removes them.
  void join() const;
  void remove() const;
};

/// Another processor rounds a few pixels differently, and another job differs by far more.
bool look_alike(const Image& a, const Image& b);

/// Whether a PNG or JPEG file is there, to its end.
bool is_whole_picture(const std::string& path);

/// Larger pictures are never held whole, if they can be written band by band.
inline constexpr std::size_t most_unbanded_pixels = 100'000'000;

}  // namespace epipole
