#include "io/video/video_writer.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "io/provenance.h"
#include "platform/file.h"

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

enum class Codec : std::uint8_t { h264, hevc, vp9 };

// H.264 has no level for the largest quilts, and most decoders stop at this side. The panels'
// vendor asks for HEVC or VP9 there.
constexpr int max_h264_side = 4096;

std::string pixel_words(Codec codec, const VideoLayout& layout, const VideoFacts& facts) {
  if (layout.is_exact) {
    return codec == Codec::vp9    ? "-c:v libvpx-vp9 -lossless 1 -cpu-used 5 -pix_fmt gbrp"
           : codec == Codec::hevc ? "-c:v libx265 -x265-params log-level=error:lossless=1 -preset "
                                    "superfast -tag:v hvc1 -pix_fmt gbrp"
                                  : "-c:v libx264rgb -qp 0 -preset veryfast -pix_fmt rgb24";
  }
  // Chroma is halved, which needs even sides. Players divide a picture of several views by its
  // size. Matroska states one eye's shape, whereas a 3D television expects an MP4's pixels to be
  // square. From ffmpeg 7 on, the colours' tags come from the frames and not from the options.
  return fmt::format(
      "-vf {0}out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp+lanczos,"
      "format=yuv420p,setsar={1},setparams=colorspace=bt709:color_primaries=bt709:color_trc={2} "
      "-colorspace bt709 -color_primaries bt709 -color_trc {2} -color_range tv {3}",
      layout.has_tiles ? "scale=ceil(iw/2)*2:ceil(ih/2)*2:"
                       : "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=",
      codec == Codec::vp9 ? layout.pixel_aspect : 1, facts.transfer,
      codec == Codec::vp9 ? "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 5 -row-mt 1"
      : codec == Codec::hevc
          ? "-c:v libx265 -x265-params log-level=error -crf 18 -preset superfast -tag:v hvc1"
          : "-c:v libx264 -crf 16 -preset veryfast");
}

// A track is copied if the container is known to take it. Opus and AAC take only the usual layouts
// of channels, to which others are mapped.
std::string sound_words(const std::string& extension, const std::string& codec) {
  constexpr std::array matroska{"aac",  "ac3", "alac", "dts",   "eac3",
                                "flac", "mp3", "opus", "vorbis"};
  if (codec.empty()) return "-an";
  if (extension == ".mkv")
    return std::ranges::count(matroska, codec) > 0 ? "-c:a copy" : "-c:a flac";
  if (extension != ".webm" && codec == "aac") return "-c:a copy";
  return fmt::format("-af aformat=channel_layouts=mono|stereo|quad|5.1|7.1 -c:a {}",
                     extension == ".webm" ? "libopus" : "aac");
}

// Returns ffmpeg's arguments for the codecs, separated by spaces.
std::string codec_words(const std::string& extension, glm::ivec2 size, const VideoFacts& facts,
                        const VideoLayout& layout) {
  const std::string sound = sound_words(extension, facts.sound);
  const std::string mode =
      layout.stereo.empty() ? "" : " -metadata:s:v stereo_mode=" + layout.stereo;
  if (extension == ".mkv")
    return fmt::format("-vf setsar={} -c:v ffv1 -pix_fmt bgr0 {} -f matroska{}",
                       layout.pixel_aspect, sound, mode);
  if (extension == ".webm")
    return fmt::format("{} {} -f webm{}", pixel_words(Codec::vp9, layout, facts), sound, mode);
  const Codec codec =
      layout.needs_hevc || std::max(size.x, size.y) > max_h264_side ? Codec::hevc : Codec::h264;
  // x264 can say only that the left eye comes first, and x265 nothing.
  const char* const packing = codec == Codec::hevc            ? ""
                              : layout.stereo == "left_right" ? " -x264-params frame-packing=3"
                              : layout.stereo == "top_bottom" ? " -x264-params frame-packing=4"
                                                              : "";
  return fmt::format("{}{} {} -movflags +faststart -f {}", pixel_words(codec, layout, facts),
                     packing, sound, extension.substr(1));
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
                         const std::string& original, std::optional<double> max_seconds,
                         const VideoLayout& layout)
    : path_(std::move(path)), size_(size) {
  within(path_, [&] { file_.emplace(path_); });
  std::vector<std::string> words;
  const auto add = [&](const std::string& text) {
    for (const std::string_view word : split(text, " ")) words.emplace_back(word);
  };
  add(fmt::format("ffmpeg -v error -y -f rawvideo -pix_fmt rgba -s {}x{} -r {} -i pipe:0", size.x,
                  size.y, facts.rate_text));
  if (!facts.sound.empty()) {
    if (max_seconds) add(fmt::format("-t {:f}", *max_seconds));
    std::ranges::copy(file_input(original), std::back_inserter(words));
    add("-map 0:v -map 1:a:0");
  }
  const std::string extension = extension_of(path_);
  add(extension == ".gif" ? gif_words(layout, facts.rate)
                          : codec_words(extension, size, facts, layout));
  words.push_back("file:" + file_->path().string());
  ffmpeg_ = start_ffmpeg(words, ChildProcess::Pipe::to_it, file_->descriptor());
}

void VideoWriter::write(const Image& frame) {
  if (frame.size() != size_) fail("{}: the frames change their size", path_);
  if (!ffmpeg_->send(frame.row(0), frame.pixels().size_bytes()))
    fail("{}: ffmpeg cannot write it ({})", path_, finish_ffmpeg(*ffmpeg_));
}

void VideoWriter::finish() {
  if (const std::string cause = finish_ffmpeg(*ffmpeg_); !cause.empty())
    fail("{}: ffmpeg cannot write it ({})", path_, cause);
  within(path_, [&] {
    seal(*file_, path_);
    file_->commit();
  });
}

}  // namespace epipole
