#include "io/video_writer.h"

#include <algorithm>

#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"

namespace epipole {
namespace {

std::string gif_words(const VideoLayout& layout, double rate) {
  // Players stretch delays of under two hundredths of a second.
  const char* const thinning = rate > 50 ? "fps=50," : "";
  // One palette for all frames does not flicker, but ffmpeg holds them all until it has that.
  return fmt::format(
      "-filter_complex "
      "{}split[a][b];[a]palettegen=stats_mode={}[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:"
      "new={"
      ":d} -loop 0 -f gif",
      thinning, layout.is_short ? "full" : "single", !layout.is_short);
}

std::string pixel_words(const VideoLayout& layout, bool is_webm) {
  if (layout.is_exact)
    return is_webm ? "-c:v libvpx-vp9 -lossless 1 -cpu-used 5 -pix_fmt gbrp"
                   : "-c:v libx264rgb -qp 0 -preset veryfast -pix_fmt rgb24";
  // Chroma is halved, which needs even sides. Players divide a picture of several views by its
  // size.
  return fmt::format(
      "-vf {}out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp+lanczos,setsar=1 "
      "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "
      "{}",
      layout.has_tiles ? "scale=ceil(iw/2)*2:ceil(ih/2)*2:"
                       : "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=",
      is_webm ? "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 5 -row-mt 1"
              : "-c:v libx264 -crf 16 -preset veryfast");
}

// Parted by spaces.
std::string codec_words(const std::string& extension, const std::string& sound,
                        const VideoLayout& layout) {
  const std::string mode =
      layout.stereo.empty() ? "" : " -metadata:s:v stereo_mode=" + layout.stereo;
  if (extension == ".mkv") return "-c:v ffv1 -pix_fmt bgr0 -c:a copy -f matroska" + mode;
  if (extension == ".webm") return pixel_words(layout, true) + " -c:a libopus -f webm" + mode;
  // x264 can say only that the left eye comes first.
  const char* const packing = layout.stereo == "left_right"   ? " -x264-params frame-packing=3"
                              : layout.stereo == "top_bottom" ? " -x264-params frame-packing=4"
                                                              : "";
  return fmt::format("{}{} -c:a {} -movflags +faststart -f {}", pixel_words(layout, false), packing,
                     sound == "aac" ? "copy" : "aac", extension.substr(1));
}

}  // namespace

bool names_a_video(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".mp4" || extension == ".mov" || extension == ".mkv" || extension == ".webm";
}

bool names_a_video_or_gif(const std::string& path) {
  return names_a_video(path) || extension_of(path) == ".gif";
}

VideoWriter::VideoWriter(std::string path, glm::ivec2 size, const VideoFacts& facts,
                         const std::string& original, std::optional<double> most_seconds,
                         const VideoLayout& layout)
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
  const std::string extension = extension_of(path_);
  add(extension == ".gif" ? gif_words(layout, facts.rate)
                          : codec_words(extension, facts.sound, layout));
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
