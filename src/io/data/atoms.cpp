#include "io/data/atoms.h"

#include <gemmi/cif.hpp>
#include <gemmi/mmcif.hpp>
#include <gemmi/pdb.hpp>
#include <gemmi/resinfo.hpp>

namespace epipole {
namespace {

Atom atom_at(const gemmi::Element& element, const gemmi::Position& place, bool is_in_water) {
  return {{place.x, place.y, place.z},
          element.vdw_r(),
          element.name(),
          element.is_metal(),
          is_in_water};
}

std::optional<Atom> lone_atom(const gemmi::Element& element) {
  if (element == gemmi::El::X) return std::nullopt;
  return atom_at(element, {0, 0, 0}, false);
}

// Simulation packages have names of their own for water.
bool is_water(const gemmi::Residue& residue) {
  const std::string& name = residue.name;
  return residue.is_water() || name == "SOL" || name == "TIP" || name == "SPC";
}

}  // namespace

Structure read_atoms(std::string_view text, bool is_cif, bool takes_all_models) {
  const gemmi::Structure read =
      is_cif ? gemmi::make_structure(gemmi::cif::read_memory(text.data(), text.size(), "line"))
             : gemmi::read_pdb_from_memory(text.data(), text.size(), "the file");
  Structure structure{{}, read.models.size()};
  for (const gemmi::Model& model : read.models) {
    for (const gemmi::const_CRA place : model.all()) {
      const gemmi::Atom& atom = *place.atom;
      if (atom.has_altloc() && place.residue->find_atom(atom.name, '*') != &atom) continue;
      structure.atoms.push_back(atom_at(atom.element, atom.pos, is_water(*place.residue)));
    }
    if (!takes_all_models) break;
  }
  return structure;
}

std::optional<Atom> atom_of(std::string_view symbol) {
  if (symbol.empty() || symbol.size() > 2) return std::nullopt;
  // gemmi would ignore a second character that is not a letter.
  if (symbol.size() == 2 && std::isalpha(static_cast<unsigned char>(symbol[1])) == 0)
    return std::nullopt;
  return lone_atom(gemmi::Element(std::string(symbol)));
}

std::optional<Atom> atom_of(int atomic_number) { return lone_atom(gemmi::Element(atomic_number)); }

bool is_standard_residue(std::string_view name) {
  const gemmi::ResidueInfo residue = gemmi::find_tabulated_residue(std::string(name));
  return residue.is_standard() || residue.is_water();
}

}  // namespace epipole
