#pragma once

#include "epipole/job.h"

namespace epipole {

/// The turn that stands the models upright. Throws OptionError.
glm::dmat3 world_from_model(const SceneOptions& options);

/// The one frame that the inputs make together.
Frame load_frame(const SceneOptions& options, const Warn& warn);

/// Camera options given in the models' coordinates, in the world's.
CameraOptions to_world(CameraOptions camera, const SceneOptions& options);

}  // namespace epipole
