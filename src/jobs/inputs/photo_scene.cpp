#include "jobs/inputs/photo_scene.h"

#include <regex>

#include "base/address.h"
#include "base/fail.h"
#include "base/option_ranges.h"
#include "io/image/photo.h"
#include "io/media_file.h"
#include "io/video/video_writer.h"
#include "platform/file.h"

namespace epipole {
namespace {

// Depth of this size can be worked out as fast as a clip plays.
constexpr int clip_depth_side = 400;
constexpr int max_clip_width = 1920;
constexpr std::size_t max_frames_ahead = 4;

PhotoHints hints_for(const SceneOptions& scene) {
  const auto& [kind, depth_map, inverts_depth, focal_length, depth_scale] = scene.photo;
  if (kind && !depth_map.empty()) fail<OptionError>("give either --as or --depth-map");
  if (focal_length) check_option(*focal_length, ranges::focal_length);
  check_option(depth_scale, ranges::depth_scale);
  if (!depth_map.empty())
    return {.depth_map = depth_map,
            .focal_length = focal_length.value_or(0),
            .depth_scale = depth_scale};
  if (focal_length) fail<OptionError>("--focal-length belongs to a depth camera's --depth-map");
  const PhotoHints named = hints_in_name(scene.inputs[0]);
  return kind ? PhotoHints{kind == PhotoKind::rgbd, kind == PhotoKind::stereo, named.is_squeezed}
              : named;
}

// Returns the frame that settles a clip's layout and depth. That is the first, unless the clip
// fades in.
Image key_picture_of(const std::string& path, const VideoFacts& facts) {
  constexpr int samples = 5;
  VideoReader reader(path, {.max_width = max_clip_width,
                            .facts = facts,
                            .step = std::max(static_cast<int>(facts.rate / 2), 1)});
  Image key;
  double most = 0;
  Image picture;
  for (int i = 0; i < samples && reader.read(picture); ++i) {
    const double contrast = contrast_of(picture);
    constexpr double blank = 3;
    if (most > blank && contrast <= 1.3 * most) break;
    most = contrast;
    key = picture;
  }
  return key;
}

}  // namespace

bool names_a_photo(const std::string& input) {
  return !is_address(input) && (names_a_picture(input) || names_a_video(input)) &&
         !names_a_volume(input) &&
         !std::regex_search(std::filesystem::path(input).stem().string(),
                            std::regex(R"((^|[_ -])qs\d)", std::regex::icase));
}

std::optional<VideoFacts> clip_of(const SceneOptions& scene) {
  if (scene.inputs.size() != 1 || !names_a_photo(scene.inputs[0]) ||
      !names_a_video(scene.inputs[0]))
    return std::nullopt;
  return probe_video(scene.inputs[0]);
}

PhotoScene::PhotoScene(SceneOptions options)
    : options_(std::move(options)),
      hints_(hints_for(options_)),
      facts_(clip_of(options_)),
      maker_(facts_ ? ReliefMaker(clip_depth_side) : ReliefMaker()) {
  if (!facts_) {
    DepthPhoto photo = read_depth_photo(options_.inputs[0], hints_);
    if (options_.photo.inverts_depth) invert(photo);
    frame_ = maker_.frame_of(std::move(photo));
    return;
  }
  const std::string& path = options_.inputs[0];
  if (!hints_.is_rgbd && !hints_.is_pair)
    fail<OptionError>(
        "{}: say what this video holds with --as rgbd or --as stereo; a quilt's name gives its "
        "layout, as in cat_qs8x6a0.75.mp4",
        path);
  FileLog::note_read(path);
  if (const Image key = key_picture_of(path, *facts_); !key.empty()) frame_of(key);
  first_ = std::make_shared<Frame>(frame_ = clip_frame(0));
}

PhotoScene::~PhotoScene() {
  if (coming_.valid()) coming_.wait();
}

Frame PhotoScene::clip_frame(std::size_t number) {
  const std::string& path = options_.inputs[0];
  // Starting ffmpeg again takes about as long as decoding this many frames.
  constexpr std::size_t seek_frames = 30;
  if (!reader_ || number + pictures_.size() < read_count_ || number > read_count_ + seek_frames) {
    // The file may end before its stated length, and then has no frame at the very end.
    read_count_ = number - std::min(number, max_frames_ahead);
    reader_.emplace(path,
                    VideoReader::Options{.max_width = max_clip_width,
                                         .facts = facts_,
                                         .start = static_cast<double>(read_count_) / facts_->rate});
    pictures_.clear();
  }
  for (Image next; read_count_ <= number && reader_->read(next); ++read_count_) {
    pictures_.push_back(std::exchange(next, {}));
    if (pictures_.size() <= max_frames_ahead) continue;
    next = std::move(pictures_.front());
    pictures_.pop_front();
  }
  if (pictures_.empty() && read_count_ > 0) return frame_;
  if (pictures_.empty()) fail("{}: it has no frame", path);
  return frame_of(pictures_[pictures_.size() - (read_count_ - std::min(number, read_count_ - 1))]);
}

Frame PhotoScene::frame_of(const Image& picture) {
  return within(options_.inputs[0], [&] {
    if (!hints_.is_pair && !side_) side_ = depth_side_of(picture);
    DepthPhoto photo = hints_.is_pair ? split_pair(picture, hints_.is_squeezed)
                                      : split_rgbd(picture, *side_, hints_.is_squeezed);
    if (options_.photo.inverts_depth) invert(photo);
    return maker_.frame_of(std::move(photo));
  });
}

Frame PhotoScene::at(double time) {
  if (!facts_) return frame_;
  // The tolerance keeps a frame's own time from rounding down to the frame before.
  const auto number = static_cast<std::size_t>(
      (seconds() > 0 ? std::fmod(time, seconds()) : 0) * facts_->rate + 0.25);
  if (number != number_) {
    std::optional<Frame> ready = coming_.valid() ? std::optional(coming_.get()) : std::nullopt;
    frame_ = ready && coming_number_ == number ? std::move(*ready) : clip_frame(number);
    coming_number_ = number + (number > number_ ? std::min(number - number_, max_frames_ahead) : 1);
    coming_ = std::async(std::launch::async, [this] { return clip_frame(coming_number_); });
    number_ = number;
  }
  Frame frame = frame_;
  frame.motion = first_;
  return frame;
}

}  // namespace epipole
