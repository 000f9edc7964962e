#include "io/video_writer.h"

#include <algorithm>

#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"

namespace epipole {
namespace {

// Parted by spaces.
std::string codec_words(const std::string& extension, const std::string& sound) {
  if (extension == ".mkv") return "-c:v ffv1 -pix_fmt bgr0 -c:a copy -f matroska";
  // Chroma is halved, which needs even sides.
  const std::string yuv =
      "-vf "
      "crop=trunc(iw/2)*2:trunc(ih/"
      "2)*2:0:0,scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp "
      "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv ";
  if (extension == ".webm")
    return yuv + "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 5 -c:a libopus -f webm";
  return yuv +
         fmt::format("-c:v libx264 -crf 16 -preset veryfast -c:a {} -movflags +faststart -f {}",
                     sound == "aac" ? "copy" : "aac", extension.substr(1));
}

}  // namespace

bool names_a_video(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".mp4" || extension == ".mov" || extension == ".mkv" || extension == ".webm";
}

VideoWriter::VideoWriter(std::string path, glm::ivec2 size, const VideoFacts& facts,
                         const std::string& original, std::optional<double> most_seconds)
    : path_(std::move(path)), temporary_(temporary_beside(path_)), size_(size) {
  std::vector<std::string> words;
  const auto add = [&](const std::string& text) {
    for (const std::string_view word : split(text, " ")) words.emplace_back(word);
  };
  add(fmt::format("ffmpeg -v error -f rawvideo -pix_fmt rgba -s {}x{} -r {} -i pipe:0", size.x,
                  size.y, facts.rate_text));
  if (!facts.sound.empty()) {
    if (most_seconds) add(fmt::format("-t {:f}", *most_seconds));
    std::ranges::copy(file_input(original), std::back_inserter(words));
    add("-map 0:v -map 1:a:0");
  }
  add(codec_words(extension_of(path_), facts.sound));
  words.push_back("file:" + temporary_.string());
  ffmpeg_.emplace(words, Ffmpeg::Pipe::to_it);
}

VideoWriter::~VideoWriter() {
  ffmpeg_.reset();
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void VideoWriter::write(const Image& frame) {
  if (frame.size() != size_) fail("{}: the frames change their size", path_);
  if (!ffmpeg_->send(frame.row(0), frame.pixels().size_bytes()))
    fail("{}: ffmpeg cannot write it ({})", path_, ffmpeg_->finish());
}

void VideoWriter::finish() {
  if (const std::string cause = ffmpeg_->finish(); !cause.empty())
    fail("{}: ffmpeg cannot write it ({})", path_, cause);
  std::error_code error;
  std::filesystem::rename(temporary_, path_, error);
  if (error) fail("{}: cannot write: {}", path_, lower_case(error.message()));
}

}  // namespace epipole
