#pragma once

#include "epipole/job.h"

namespace epipole {

/// The turn that stands the models upright. Throws OptionError.
glm::dmat3 world_from_model(const SceneOptions& options);

/// Of all but the inputs. Throws OptionError.
void validate(const SceneOptions& options);

/// The one frame that the inputs make together. They are all models.
Frame load_frame(const SceneOptions& options, const Warn& warn);

/// Stands a frame upright, and replaces its materials' factors.
Frame set_up(Frame frame, const SceneOptions& options);

/// Camera options given in the models' coordinates, in the world's.
CameraOptions to_world(const CameraOptions& camera, const SceneOptions& options);
CameraOptions to_model(const CameraOptions& camera, const SceneOptions& options);

}  // namespace epipole
