#pragma once

// Resolves the upward axis "auto" from the inputs' formats, exporters and shape. The rules are in
// docs/using/models.md.

#include "epipole/job.h"
#include "scene/geometry/up_axis.h"

namespace epipole {

/// Holds the axis that stands a scene upright.
struct UpChoice {
  /// It is "x", "y" or "z", with or without a minus sign.
  std::string axis = "y";
  /// Tells the user of a judged axis, as RenderReport::up_note does.
  std::string note{};
  /// This is true if the shape has a top, but the evidence for the axis is weak.
  bool is_doubtful = false;
};

/// Returns the axis that the options name or, for "auto", that of the formats' convention. Throws
/// OptionError.
std::string stated_up_axis(const SceneOptions& options);

/// Returns true if the axis is "auto", and no input has a convention or comes from a stream.
bool judges_up_axis(const SceneOptions& options);

/// Judges the axis of inputs that together have this shape. `camera` is in their coordinates.
UpChoice judge_up_axis(const std::vector<std::string>& inputs, const Shape& shape,
                       const CameraOptions& camera);

}  // namespace epipole
