#pragma once

#include "epipole/job.h"

namespace epipole {

/// With "auto" settled.
std::string up_axis_of(const SceneOptions& options);

/// The turn that stands the models upright. Throws OptionError.
glm::dmat3 world_from_model(const SceneOptions& options);

/// Of all but the inputs. Throws OptionError.
void validate(const SceneOptions& options);

/// With its lights and cameras.
void turn_frame(const glm::dmat3& turn, Frame& frame);

/// Stands a frame upright, and replaces its materials' factors.
Frame set_up(Frame frame, const SceneOptions& options);

/// Camera options given in the models' coordinates, in the world's.
CameraOptions to_world(const CameraOptions& camera, const SceneOptions& options);
CameraOptions to_model(const CameraOptions& camera, const SceneOptions& options);

}  // namespace epipole
