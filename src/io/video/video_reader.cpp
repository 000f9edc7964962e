#include "io/video/video_reader.h"

#include <array>

#include "base/fail.h"
#include "base/json.h"
#include "base/text.h"
#include "io/image/codecs.h"
#include "io/image/heif.h"
#include "platform/file.h"

namespace epipole {
namespace {

using Words = std::vector<std::string>;

void add(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

void check_source(const std::string& path) {
  std::error_code ignored;
  if (names_a_camera(path)) {
    if (!std::filesystem::exists(path, ignored))
      fail("there is no such camera; plug one in, or name another or a video file");
  } else {
    check_regular_file(path);
    if (is_heif(peek_file(path, 0, 12)))
      fail("this is a HEIC photo; give it a name that ends in .heic");
  }
}

Words command_for(const std::string& path, const VideoReader::Options& options) {
  within(path, [&] { check_source(path); });
  Words words{"ffmpeg", "-nostdin", "-v", "error"};
  std::string filters;
  if (names_a_camera(path)) {
    add(words, camera_input(path));
  } else {
    if (options.paced) add(words, {"-re"});
    if (options.start > 0) add(words, {"-ss", fmt::format("{:.6f}", options.start - 1e-4)});
    add(words, file_input(path));
    // Sound keeps in step only if frames are even, and begin with the file.
    if (options.facts)
      filters = fmt::format("{}fps={}:start_time=0,", options.facts->deinterlacing,
                            options.facts->rate_text);
  }
  filters +=
      fmt::format("framestep={},{}scale='min({},round(iw*sar))':'min(round(ow/dar),8*ow)'",
                  options.step, options.facts ? options.facts->to_srgb : "", options.max_width);
  // Each picture in the PAM format states its own size.
  add(words, {"-map", "0:V:0", "-fps_mode", "passthrough", "-vf",
              filters + ":flags=area+accurate_rnd+full_chroma_int", "-f", "image2pipe", "-c:v",
              "pam", "-pix_fmt", "rgba", "-threads", "1", "-"});
  return words;
}

double rate_of(const std::string& fraction) {
  const auto parts = split(fraction, "/");
  const double below = parse_number(parts.back()).value_or(0);
  return parts.size() == 2 && below > 0 ? parse_number(parts[0]).value_or(0) / below : 0;
}

void read_picture_facts(const Json& stream, VideoFacts& facts) {
  // A phone's rate wavers about the nominal one. Where the two are far apart, the nominal is only a
  // time base.
  const std::string nominal = stream.value("r_frame_rate", "");
  const std::string mean = stream.value("avg_frame_rate", "");
  facts.rate_text =
      rate_of(mean) == 0 || std::abs(rate_of(nominal) / rate_of(mean) - 1) < 0.1 ? nominal : mean;
  facts.rate = rate_of(facts.rate_text);
  if (facts.rate <= 0 || facts.rate > 1000) fail("its frame rate of {} makes no sense", facts.rate);
  check_image_size({stream.value("width", 0), stream.value("height", 0)});

  facts.is_lossy = std::ranges::count(Words{"ffv1", "rawvideo", "png", "huffyuv", "utvideo"},
                                      stream.value("codec_name", "")) == 0;

  for (const Json& data : stream.value("side_data_list", Json::array()))
    facts.quarter_turns += static_cast<int>(std::lround(data.value("rotation", 0.0) / 90)) & 3;

  const std::string transfer = stream.value("color_transfer", "");
  facts.is_hdr = transfer == "arib-std-b67" || transfer == "smpte2084";
  if (!facts.is_hdr) {
    if (transfer != facts.transfer) facts.transfer = "bt709";
    facts.primaries = ColourTransform::from_primaries(stream.value("color_primaries", ""),
                                                      facts.transfer != "bt709");
  }
  if (const std::string order = stream.value("field_order", "");
      order == "tt" || order == "bb" || order == "tb" || order == "bt")
    facts.deinterlacing = "bwdif=mode=send_frame:deint=interlaced,";

  if (facts.is_hdr) {
    // ITU-R BT.2408 puts white paper at 203 cd/m2. What is brighter is rolled off.
    facts.to_srgb =
        "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:param=0.6:peak=5:"
        "desat=0,"
        "zscale=t=iec61966-2-1:r=full,format=gbrp,";
  } else if (!stream.contains("color_space") && stream.value("pix_fmt", "").starts_with("yuv4") &&
             std::min(stream.value("width", 0), stream.value("height", 0)) > 576) {
    // Players take untagged HD for BT.709, and ffmpeg would not.
    facts.to_srgb = "setparams=colorspace=bt709,";
  }
}

}  // namespace

VideoFacts probe_video(const std::string& path) {
  return within(path, [&] {
    check_source(path);
    VideoFacts facts;
    if (names_a_camera(path)) return facts;
    Words words{"ffprobe",        "-v", "error", "-of", "json", "-show_streams", "-show_entries",
                "format=duration"};
    add(words, file_input(path));
    const auto probe = start_ffmpeg(words, ChildProcess::Pipe::from_it);
    std::string text(limits::settings_file_bytes, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), probe->output()));
    if (const std::string cause = finish_ffmpeg(*probe); !cause.empty())
      fail("ffmpeg cannot read video from it ({})", cause);

    const Json report = parse_json_object(text);
    facts.seconds =
        parse_number(report.value(Json::json_pointer("/format/duration"), "")).value_or(0);
    bool has_pictures = false;
    for (const Json& stream : report.value("streams", Json::array())) {
      const std::string kind = stream.value("codec_type", "");
      if (kind == "audio" && facts.sound.empty()) facts.sound = stream.value("codec_name", "");
      const bool is_cover = stream.value(Json::json_pointer("/disposition/attached_pic"), 0) != 0;
      if (kind == "video" && !is_cover && !std::exchange(has_pictures, true))
        read_picture_facts(stream, facts);
    }
    if (!has_pictures) fail("it has no video");
    return facts;
  });
}

VideoReader::VideoReader(std::string path, const Options& options)
    : path_(std::move(path)),
      primaries_(options.facts ? options.facts->primaries : nullptr),
      ffmpeg_(start_ffmpeg(command_for(path_, options), ChildProcess::Pipe::from_it)) {}

bool VideoReader::read(Image& frame) {
  std::FILE* const pipe = ffmpeg_->output();
  glm::ivec2 size(0);
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): ffmpeg's sizes fit an int.
  if (std::fscanf(pipe, "P7 WIDTH %d HEIGHT %d DEPTH 4 MAXVAL 255 TUPLTYPE %*s ENDHDR", &size.x,
                  &size.y) == 2 &&
      std::fgetc(pipe) == '\n') {
    if (frame.size() != size) frame = Image(size);
    const std::size_t count = frame.pixels().size();
    if (std::fread(frame.row(0), sizeof(Rgba8), count, pipe) == count) {
      if (primaries_) primaries_->apply(frame);
      return true;
    }
  }

  if (const std::string cause = finish_ffmpeg(*ffmpeg_); !cause.empty()) {
    fail("{}: ffmpeg cannot read video from it ({}){}", path_, cause,
         names_a_camera(path_) ? "; a camera must be free, and yours to use" : "");
  }
  return false;
}

}  // namespace epipole
