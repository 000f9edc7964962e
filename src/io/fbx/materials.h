#pragma once

#include <assimp/scene.h>

#include "io/fbx/records.h"
#include "io/meshes/materials.h"

namespace epipole::fbx {

/// Returns one material for each of the scene's. Embedded pictures point into `scene`.
std::vector<StatedMaterial> read_materials(const aiScene& scene, const Record& file);

}  // namespace epipole::fbx
