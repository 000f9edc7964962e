#pragma once

#include "io/gltf/accessors.h"
#include "scene/model/animation_rig.h"

namespace epipole::gltf {

/// Reads the file's animations. A faulty one gives a warning and moves nothing, as the model is of
/// use without it.
std::vector<AnimationRig::Clip> read_clips(const Document& document, Accessors& accessors,
                                           const Warn& warn);

}  // namespace epipole::gltf
