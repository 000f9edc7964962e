#pragma once

// Errors and warnings from these give the place and the cause, without the model's name.

#include <filesystem>
#include <variant>

#include "scene/model/cloud.h"

namespace epipole {

/// By its extension.
bool names_a_table(const std::string& path);

ModelData import_gltf(const std::filesystem::path& path, const Warn& warn);

ModelData import_fbx(const std::filesystem::path& path, const Warn& warn);
ModelData import_stl(const std::filesystem::path& path, const Warn& warn);

using MeshesOrCloud = std::variant<ModelData, Cloud>;

/// A cloud if it has no faces.
MeshesOrCloud import_ply(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn);

/// A cloud if it has no faces, no lines, and no points with materials.
MeshesOrCloud import_obj(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn);

}  // namespace epipole
