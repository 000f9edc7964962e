#pragma once

#include "epipole/job.h"

namespace epipole {

/// Returns the turn that stands models upright whose upward axis is `up`. Here "auto" is y. Throws
/// OptionError.
glm::dmat3 world_from_model(const std::string& up);

/// Checks all the options but the inputs. Throws OptionError.
void validate(const SceneOptions& options);

/// Moves a frame, together with its lights, cameras and annotations. The matrix may scale it, but
/// only evenly.
void transform_frame(const glm::dmat4& matrix, Frame& frame);

/// Makes one frame of several. A part with no lights takes those of the first that has some. Throws
/// Error past the limits.
Frame merged(const std::vector<Frame>& parts);

/// Stands a frame upright, and replaces its materials' factors.
Frame set_up(Frame frame, const SceneOptions& options, const std::string& up);

/// These convert camera options from the models' coordinates to the world's, and back.
CameraOptions to_world(const CameraOptions& camera, const std::string& up);
CameraOptions to_model(const CameraOptions& camera, const std::string& up);

}  // namespace epipole
