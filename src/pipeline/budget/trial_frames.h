#pragma once

#include "cues/planner.h"
#include "scene/compare.h"

namespace epipole {

/// Keeps the frames of a scene on which plans are timed: its first, and the first with other draws.
/// Trials take turns between the two, as shadows and occlusion cost far more once they must be made
/// again for every frame.
class TrialFrames {
 public:
  explicit TrialFrames(Frame first) : first_(std::move(first)) {}

  [[nodiscard]] const Frame& first() const { return first_; }
  /// Returns whether the scene has been seen to change.
  [[nodiscard]] bool changes() const { return changes_; }

  /// Returns true for the first frame whose draws differ.
  bool notice(const Frame& frame) {
    if (changes_ || frame.draws.empty() || std::ranges::equal(frame.draws, first_.draws, same_draw))
      return false;
    later_ = frame;
    return changes_ = true;
  }
  /// Lets go of both frames and their resources, once no plan will be timed again.
  void release() { first_ = later_ = {}; }

  /// Only the trials that bake take turns, so that each of them meets a change.
  const Frame& next_for(const cues::Plan& plan) {
    if (has(plan.methods, cues::Method::shadow) ||
        has(plan.methods, cues::Method::ambient_occlusion))
      takes_later_ = !takes_later_;
    return takes_later_ && changes_ ? later_ : first_;
  }

 private:
  Frame first_;
  Frame later_;
  bool changes_ = false;
  bool takes_later_ = false;
};

}  // namespace epipole
