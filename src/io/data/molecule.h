#pragma once

// Errors and warnings give the place and the cause, without the file's name.

#include "io/data/atoms.h"
#include "scene/model/cloud.h"

namespace epipole {

enum class MoleculeFormat : std::uint8_t {
  pdb,
  /// This is a .pdb1 file or the like, whose models are the parts of one biological assembly.
  pdb_assembly,
  mmcif,
};

/// Reads a molecule's atoms, in ångströms. `assembly` is as in DataOptions.
Structure import_molecule(std::string_view text, MoleculeFormat format, const std::string& assembly,
                          const Warn& warn);

/// Reads a molecule in chemistry's XYZ format. Returns nothing for a table of points, whose files
/// have the same extension.
std::optional<Structure> import_xyz_molecule(std::string_view text, const Warn& warn);

/// Makes ribbons, sticks or balls of a molecule.
ModelData model_of(Structure structure, const DataOptions& options, const Warn& warn);

}  // namespace epipole
