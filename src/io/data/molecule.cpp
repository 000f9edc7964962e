#include <gemmi/cif.hpp>
#include <gemmi/mmcif.hpp>
#include <gemmi/pdb.hpp>

#include "base/fail.h"
#include "base/text.h"
#include "io/importers.h"

namespace epipole {
namespace {

// The usual colours of Corey, Pauling and Koltun, with a lighter carbon that shows its shading.
glm::vec3 colour_of(gemmi::Element element) {
  using enum gemmi::El;
  switch (element.elem) {
    case H:
    case D:
      return {245, 245, 245};
    case C:
      return {170, 170, 170};
    case N:
      return {70, 105, 245};
    case O:
      return {235, 55, 45};
    case S:
      return {245, 215, 50};
    case P:
      return {250, 140, 25};
    case F:
    case Cl:
      return {80, 220, 70};
    case Br:
      return {165, 45, 40};
    case I:
      return {145, 30, 160};
    case Fe:
      return {220, 105, 50};
    default:
      return element.is_metal() ? glm::vec3(150, 110, 220) : glm::vec3(245, 130, 190);
  }
}

// gemmi reads what is left of a damaged line as 0.
void check_atom_lines(std::string_view text) {
  std::size_t number = 0;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    ++number;
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    if (!line.starts_with("ATOM ") && !line.starts_with("HETATM")) continue;
    for (std::size_t column = 30; column < 54; column += 8) {
      if (line.size() < 54 || !parse_number(trim(line.substr(column, 8))))
        fail("line {}: an atom's x, y and z belong in columns 31 to 54", number);
    }
  }
}

gemmi::Structure read_structure(std::string_view text, bool is_cif) {
  if (!is_cif) check_atom_lines(text);
  try {
    return is_cif ? gemmi::make_structure(gemmi::cif::read_memory(text.data(), text.size(), "line"))
                  : gemmi::read_pdb_from_memory(text.data(), text.size(), "the file");
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("it is damaged: {}", one_line(error.what()));
  }
}

}  // namespace

Cloud import_molecule(std::string_view text, bool is_cif, const Warn& warn) {
  const gemmi::Structure structure = read_structure(without_utf8_mark(text), is_cif);
  if (structure.models.size() > 1)
    report(warn, "only the first of its {} models is shown", structure.models.size());
  Cloud atoms{.colour_scale = 255};
  for (const gemmi::Model& model :
       std::span(structure.models).first(std::min<std::size_t>(structure.models.size(), 1))) {
    for (const gemmi::const_CRA place : model.all()) {
      const gemmi::Atom& atom = *place.atom;
      // Of an atom that was seen in several places, the first is kept.
      if (atom.has_altloc() && place.residue->find_atom(atom.name, '*') != &atom) continue;
      atoms.positions.emplace_back(atom.pos.x, atom.pos.y, atom.pos.z);
      atoms.colours.push_back(colour_of(atom.element));
      // Water at its full size would hide what it surrounds.
      atoms.radii.push_back(place.residue->is_water() ? 0.45F
                                                      : std::max(atom.element.vdw_r(), 1.0F));
    }
  }
  if (atoms.positions.empty()) fail("it has no atoms of a PDB or an mmCIF structure");
  return atoms;
}

}  // namespace epipole
