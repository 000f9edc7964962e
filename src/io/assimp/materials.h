#pragma once

#include <filesystem>

#include "scene/model_data.h"

struct aiScene;

namespace epipole {

/// Adds one material for each of the scene's, in order, with its textures.
void read_assimp_materials(const aiScene& scene, const std::filesystem::path& model_path,
                           ModelData& data, const Warn& warn);

/// Finds a file that a model names. Windows exporters write backslashes, their own absolute paths
/// and any letter case, so the last resort is the same name in any case beside the model.
std::filesystem::path find_companion(const std::filesystem::path& folder, std::string name);

}  // namespace epipole
