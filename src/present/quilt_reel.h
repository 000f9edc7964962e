#pragma once

#include "io/video_reader.h"
#include "pipeline/quilt_picture.h"

namespace epipole::present {

/// The quilts of a video, over and over, at their own pace or slower.
class QuiltReel {
 public:
  /// As for read_quilt(). Throws Error.
  QuiltReel(std::string path, std::optional<double> usual_aspect);

  /// Until the next is due.
  [[nodiscard]] double seconds_to_wait() const;
  /// Throws Error.
  Slide next();

 private:
  std::string path_;
  std::optional<double> usual_aspect_;
  VideoFacts facts_;
  std::optional<VideoReader> reader_;
  std::optional<DisplayModel> layout_;
  double due_ = 0;
};

}  // namespace epipole::present
