#pragma once

#include "ar/observe/background.h"
#include "ar/observe/exposure.h"
#include "vision/markers/pose_holder.h"

namespace epipole::ar {

/// Holds what is known of one frame of footage that shows the board's plane.
struct Moment {
  vision::BoardPose pose;
  /// The board's pose in the frame before, which gives the motion blur.
  std::optional<vision::BoardPose> last_pose{};
  Exposure exposure{};
  /// The model fades out once the pose is lost, and fades in again.
  float opacity = 1;
  Foreground foreground{};
};

/// Holds one frame of footage, and all that it shows.
struct Observation {
  Image frame;
  /// It is empty if the frame is to pass through as it is.
  std::optional<Moment> moment{};
  CompositeFrame tracking{};
  ExposureMeter::Basis basis = ExposureMeter::Basis::whole_frame;
  /// This is one of the board's markers that has been seen in two places at once.
  std::optional<int> repeated_id{};
};

/// Tracks and measures one frame after another. It knows nothing of the model.
class Observer {
 public:
  /// `footage` must outlive it. `fixed` is a pose that the job gives.
  Observer(const CompositeJob& job, Footage& footage, Rigging rigging,
           const std::optional<vision::BoardPose>& fixed);

  /// Returns nothing at the footage's end. Throws Error.
  std::optional<Observation> next();

 private:
  /// Fills in the pose and how it was found. The board's markers go to `sighting`.
  void track(Observation& observation, vision::Sighting& sighting);

  Footage& footage_;
  vision::Board board_;
  vision::Lens lens_;
  bool locks_pose_;
  bool finds_things_;
  std::optional<vision::BoardPose> locked_;
  vision::MarkerFinder finder_;
  vision::PoseTracker tracker_;
  vision::PoseHolder holder_;
  Background background_;
  ExposureMeter meter_;
  std::optional<vision::BoardPose> last_pose_;
  float opacity_ = 1;
};

}  // namespace epipole::ar
