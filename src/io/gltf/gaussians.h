#pragma once

#include "epipole/resources.h"
#include "io/gltf/accessors.h"

namespace epipole::gltf {

bool has_splats(const tinygltf::Primitive& primitive);

/// Reads a primitive of KHR_gaussian_splatting, or of its earlier draft. Throws Error.
Mesh read_splats(const tinygltf::Primitive& primitive, Accessors& accessors);

}  // namespace epipole::gltf
