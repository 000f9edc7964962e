#pragma once

#include "io/meshes/obj_contents.h"
#include "scene/model/cloud.h"

namespace epipole {

/// Returns true if the file has no faces, no lines, and no points with materials.
bool is_cloud(const ObjContents& contents);

/// Throws Error.
Cloud cloud_of(ObjContents contents, const DataOptions& options, const Warn& warn);

}  // namespace epipole
