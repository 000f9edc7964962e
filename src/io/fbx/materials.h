#pragma once

#include <assimp/scene.h>

#include "io/fbx/records.h"
#include "io/meshes/materials.h"

namespace epipole::fbx {

/// One for each of the scene's. Embedded pictures lie in `scene`.
std::vector<StatedMaterial> read_materials(const aiScene& scene, const Record& file);

}  // namespace epipole::fbx
