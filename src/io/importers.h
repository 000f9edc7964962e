#pragma once

// Errors and warnings from these give the place and the cause, without the model's name.

#include <filesystem>

#include "scene/model_data.h"

namespace epipole {

ModelData import_gltf(const std::filesystem::path& path, const Warn& warn);

/// OBJ, PLY, STL and FBX.
ModelData import_with_assimp(const std::filesystem::path& path, const Warn& warn);

}  // namespace epipole
