#pragma once

#include "cues/planner.h"
#include "pipeline/steps/frame_preparer.h"

namespace epipole {

/// Says who takes the pictures, as far as that bears on the depth methods that suit them.
struct Audience {
  /// These say whether a user steers the picture in our own window, and whether a camera follows
  /// their face.
  bool steers = false;
  bool follows_face = false;
  bool wants_linear = false;
  /// This is true if the views face different ways, as the walls of a CAVE do.
  bool is_surrounded = false;

  bool operator==(const Audience&) const = default;
};

/// Describes to the cues how a frame with draws is shown. The camera must outlive the result.
cues::Situation situation_of(const Frame& frame, const FittedCamera& camera,
                             const RenderOptions& options, const Audience& audience,
                             FramePreparer& preparer);

/// Holds the methods to draw, and the reasons for them.
struct Choice {
  cues::Plan plan{};
  Advice advice{};

  /// Returns whether any method was chosen freely, and so could be given up.
  [[nodiscard]] bool has_optional_methods() const;
};

/// Chooses depth methods, as the pipeline's second step. `measure` prices plans, if a frame rate is
/// set.
Choice choose_methods(const cues::Planner& planner, const Frame& frame, const CueApplier& scene,
                      const cues::Situation& situation, const cues::Planner::Measure& measure,
                      const Warn& warn);

}  // namespace epipole
