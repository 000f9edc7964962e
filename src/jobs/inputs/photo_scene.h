#pragma once

#include <deque>
#include <future>

#include "epipole/job.h"
#include "io/photos/photo_file.h"
#include "io/photos/relief.h"
#include "io/video/video_reader.h"

namespace epipole {

/// Returns true if the input is a picture or a video, and its name gives no quilt's layout.
bool names_a_photo(const std::string& input);

/// Returns the facts of the scene's one input, if that is a video with depth. Throws Error.
std::optional<VideoFacts> clip_of(const SceneOptions& scene);

/// Gives the frames of a photo or a clip with depth.
class PhotoScene {
 public:
  /// The one input must name a photo. Throws OptionError or Error.
  explicit PhotoScene(SceneOptions options);
  PhotoScene(const PhotoScene&) = delete;
  PhotoScene& operator=(const PhotoScene&) = delete;
  ~PhotoScene();

  /// Returns a clip's length, or 0 for a photo.
  [[nodiscard]] double seconds() const { return facts_ ? facts_->seconds : 0; }
  /// A clip begins again past its end. Times that rise are much the fastest. Throws Error.
  Frame at(double time);

 private:
  /// Reads on to the frame of this number, or to the clip's last.
  Frame clip_frame(std::size_t number);
  Frame frame_of(const Image& picture);

  SceneOptions options_;
  PhotoHints hints_;
  std::optional<VideoFacts> facts_;
  ReliefMaker maker_;
  std::optional<VideoReader> reader_;
  std::optional<DepthSide> side_;
  /// These are the last pictures that were read, as a guess at the next frame may overshoot.
  std::deque<Image> pictures_;
  std::size_t read_count_ = 0;
  Frame frame_;
  std::size_t number_ = 0;
  std::shared_ptr<const Frame> first_;
  /// The frame that will likely be asked for next is made while this one is drawn.
  std::future<Frame> coming_;
  std::size_t coming_number_ = 0;
};

}  // namespace epipole
