#include "jobs/inputs/photo_scene.h"

#include <regex>

#include "base/address.h"
#include "base/fail.h"
#include "io/image/photo.h"
#include "io/video/video_writer.h"
#include "platform/file.h"

namespace epipole {
namespace {

// Depth of this size can be worked out as fast as a clip plays.
constexpr int clip_depth_side = 400;
constexpr int max_clip_width = 1920;
constexpr std::size_t max_frames_ahead = 4;

PhotoHints hints_for(const SceneOptions& scene) {
  const auto& [kind, depth_map, inverts_depth] = scene.photo;
  if (kind && !depth_map.empty()) fail<OptionError>("give either --as or --depth-map");
  if (!depth_map.empty()) return {.depth_map = depth_map};
  return kind ? PhotoHints{kind == PhotoKind::rgbd, kind == PhotoKind::stereo}
              : hints_in_name(scene.inputs[0]);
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
         !std::regex_search(std::filesystem::path(input).stem().string(),
                            std::regex(R"((^|[_ -])qs\d)", std::regex::icase));
}

std::optional<VideoFacts> clip_of(const SceneOptions& scene) {
  if (scene.inputs.size() != 1 || !names_a_photo(scene.inputs[0]) ||
      !names_a_video(scene.inputs[0]))
    return std::nullopt;
  return probe_video(scene.inputs[0]);
}

DepthPhoto read_depth_photo(const SceneOptions& scene) {
  DepthPhoto photo = read_depth_photo(scene.inputs[0], hints_for(scene));
  if (scene.photo.inverts_depth) invert(photo);
  return photo;
}

PhotoScene::PhotoScene(SceneOptions options)
    : options_(std::move(options)),
      facts_(clip_of(options_)),
      maker_(facts_ ? ReliefMaker(clip_depth_side) : ReliefMaker()) {
  if (!facts_) {
    frame_ = maker_.frame_of(read_depth_photo(options_));
    return;
  }
  const std::string& path = options_.inputs[0];
  if (const PhotoHints hints = hints_for(options_); !hints.is_rgbd && !hints.is_pair)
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
  if (!reader_ || number + pictures_.size() < read_count_) {
    reader_.emplace(path, VideoReader::Options{.max_width = max_clip_width, .facts = facts_});
    read_count_ = 0;
    pictures_.clear();
  }
  for (Image next; read_count_ <= number && reader_->read(next); ++read_count_) {
    pictures_.push_back(std::exchange(next, {}));
    if (pictures_.size() <= max_frames_ahead) continue;
    next = std::move(pictures_.front());
    pictures_.pop_front();
  }
  if (pictures_.empty()) fail("{}: it has no frame", path);
  return frame_of(pictures_[pictures_.size() - (read_count_ - std::min(number, read_count_ - 1))]);
}

Frame PhotoScene::frame_of(const Image& picture) {
  return within(options_.inputs[0], [&] {
    const bool is_pair = hints_for(options_).is_pair;
    if (!is_pair && !side_) side_ = depth_side_of(picture);
    DepthPhoto photo = is_pair ? split_pair(picture) : split_rgbd(picture, *side_);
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
