#pragma once

// Errors and warnings from these give the place and the cause, without the model's name.

#include <filesystem>
#include <variant>

#include "scene/cloud.h"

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

enum class MoleculeFormat : std::uint8_t {
  pdb,
  /// A .pdb1 file or the like, whose models are the parts of one biological assembly.
  pdb_assembly,
  mmcif,
};

/// Its atoms, in ångströms.
Cloud import_molecule(std::string_view text, MoleculeFormat format, const Warn& warn);

/// The same for chemistry's XYZ format. It gives nothing for a table of points, whose files have
/// the same extension.
std::optional<Cloud> import_xyz_molecule(std::string_view text, const Warn& warn);

}  // namespace epipole
