#include "io/data/atoms.h"

#include <gemmi/cif.hpp>
#include <gemmi/mmcif.hpp>
#include <gemmi/pdb.hpp>

namespace epipole {

Structure read_atoms(std::string_view text, bool is_cif) {
  const gemmi::Structure read =
      is_cif ? gemmi::make_structure(gemmi::cif::read_memory(text.data(), text.size(), "line"))
             : gemmi::read_pdb_from_memory(text.data(), text.size(), "the file");
  Structure structure{{}, read.models.size()};
  if (read.models.empty()) return structure;
  for (const gemmi::const_CRA place : read.models[0].all()) {
    const gemmi::Atom& atom = *place.atom;
    if (atom.has_altloc() && place.residue->find_atom(atom.name, '*') != &atom) continue;
    structure.atoms.push_back({{atom.pos.x, atom.pos.y, atom.pos.z},
                               atom.element.vdw_r(),
                               atom.element.name(),
                               atom.element.is_metal(),
                               place.residue->is_water()});
  }
  return structure;
}

}  // namespace epipole
