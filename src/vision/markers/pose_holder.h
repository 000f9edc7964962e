#pragma once

#include <deque>

#include "vision/markers/pose_tracker.h"

namespace epipole::vision {

/// Follows the board's plane by the corners in the rest of the picture, while no marker is seen.
class PoseHolder {
 public:
  explicit PoseHolder(Lens lens) : lens_(std::move(lens)) {}

  /// Takes a frame in which markers gave the pose. The pixels must not be changed afterwards.
  void remember(const cv::Mat& grey, const BoardPose& pose);
  /// Takes the next frame, which has no markers. Returns the corners that still move as the plane
  /// does. It returns none once too few do, until a pose is remembered again.
  Matches follow(const cv::Mat& grey);

 private:
  /// Holds one frame with its pose.
  struct Seen {
    cv::Mat grey;
    BoardPose pose;
  };

  [[nodiscard]] Matches corners_on_plane() const;

  Lens lens_;
  /// These are the last few frames with markers, from the oldest on.
  std::deque<Seen> seen_;
  /// These are the corners that are followed, as they lie in that frame.
  Matches corners_;
  cv::Mat last_grey_;
  std::size_t first_count_ = 0;
};

}  // namespace epipole::vision
