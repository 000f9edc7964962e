#pragma once

#include "epipole/job.h"

namespace epipole {

/// Returns the options' upward axis, with "auto" resolved.
std::string up_axis_of(const SceneOptions& options);

/// Returns the turn that stands the models upright. Throws OptionError.
glm::dmat3 world_from_model(const SceneOptions& options);

/// Checks all the options but the inputs. Throws OptionError.
void validate(const SceneOptions& options);

/// Turns a frame, together with its lights and cameras.
void turn_frame(const glm::dmat3& turn, Frame& frame);

/// Stands a frame upright, and replaces its materials' factors.
Frame set_up(Frame frame, const SceneOptions& options);

/// These convert camera options from the models' coordinates to the world's, and back.
CameraOptions to_world(const CameraOptions& camera, const SceneOptions& options);
CameraOptions to_model(const CameraOptions& camera, const SceneOptions& options);

}  // namespace epipole
