#pragma once

#include "vision/markers/lens.h"
#include "vision/markers/marker_finder.h"

namespace epipole::vision {

/// Holds a board's pose, and says how well it fits the matches.
struct PoseFit {
  BoardPose pose;
  /// The root mean square of the error in pixels, over the matches that were kept.
  double error = 0;
};

/// Fits a pose, or returns nothing if no pose explains most of the matches. A flat board seen from
/// afar has two poses that fit about as well; it then takes the one nearer to `last`, or else the
/// one that faces upwards.
std::optional<PoseFit> fit_pose(const Matches& matches, const Lens& lens,
                                const BoardPose* last = nullptr);

/// Returns the matches that one view of the plane explains to within `tolerance` pixels. That
/// leaves out a marker that is misread, or that lies elsewhere. A few matches are returned as they
/// are.
Matches agreeing(const Matches& matches, const Lens& lens, double tolerance);

/// Returns the pixels at which the places of a board appear.
std::vector<glm::dvec2> pixels_of(const std::vector<glm::dvec2>& places, const BoardPose& pose,
                                  const Lens& lens);

/// Steadies the poses of one frame after another. The more a pose differs from the last, in pixels,
/// the sooner it is believed, so the filter never trails by half a pixel in 540 rows.
class PoseTracker {
 public:
  explicit PoseTracker(Lens lens) : lens_(std::move(lens)) {}

  std::optional<PoseFit> track(const Matches& matches);

 private:
  Lens lens_;
  std::optional<BoardPose> last_;
  int steady_frames_ = 0;
};

}  // namespace epipole::vision
