#pragma once

// Errors and warnings from these give the place and the cause, without the model's name.

#include <filesystem>

#include "scene/cloud.h"

namespace epipole {

/// By its extension.
bool names_a_table(const std::string& path);

ModelData import_gltf(const std::filesystem::path& path, const Warn& warn);

/// OBJ, PLY, STL and FBX.
ModelData import_with_assimp(const std::filesystem::path& path, std::string bytes,
                             const Warn& warn);

/// Nothing if the PLY file has faces.
std::optional<Cloud> import_ply_cloud(std::string_view bytes, const DataOptions& options);

/// Nothing if the OBJ file has faces, lines, or points with materials.
std::optional<Cloud> import_obj_cloud(std::string_view bytes, const DataOptions& options,
                                      const Warn& warn);

/// The atoms of a PDB or an mmCIF file, in ångströms.
Cloud import_molecule(std::string_view text, bool is_cif, const Warn& warn);

}  // namespace epipole
