#include "io/data/molecule.h"

#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/data/pdb_elements.h"

namespace epipole {
namespace {

// These are the usual colours of Corey, Pauling and Koltun, with a lighter carbon that shows its
// shading.
glm::vec3 colour_of(const Atom& atom) {
  static const std::map<std::string_view, glm::vec3> colours{
      {"H", {245, 245, 245}}, {"D", {245, 245, 245}}, {"C", {170, 170, 170}},
      {"N", {70, 105, 245}},  {"O", {235, 55, 45}},   {"S", {245, 215, 50}},
      {"P", {250, 140, 25}},  {"F", {80, 220, 70}},   {"Cl", {80, 220, 70}},
      {"Br", {165, 45, 40}},  {"I", {145, 30, 160}},  {"Fe", {220, 105, 50}}};
  if (const auto found = colours.find(atom.element); found != colours.end()) return found->second;
  return atom.is_metal ? glm::vec3(150, 110, 220) : glm::vec3(245, 130, 190);
}

// gemmi reads what is left of a damaged line as 0, passes over one that is indented, and guesses a
// missing element from the atom's name alone.
std::string screen_pdb(std::string_view text) {
  constexpr std::size_t element_column = 76;
  std::string screened;
  screened.reserve(text.size());
  for (std::size_t at = 0, number = 1; at < text.size(); ++number) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    at += line.size() + 1;
    const std::string start = lower_case(trim(line).substr(0, 6));
    const bool is_atom = start.starts_with("atom ") || start == "hetatm";
    for (std::size_t column = 30; is_atom && column < 54; column += 8) {
      if (line[0] <= ' ' || line.size() < 54 || !parse_number(trim(line.substr(column, 8))))
        fail("line {}: an atom begins in column 1, with x, y and z in columns 31 to 54", number);
    }
    if (!is_atom || atom_of(trim(line.substr(std::min(element_column, line.size()), 2)))) {
      screened.append(line) += '\n';
    } else {
      // Old files number their lines from column 73 on, where the element now stands.
      screened +=
          fmt::format("{:<{}}{:>2}\n", line.substr(0, 72), element_column, infer_element(line));
    }
  }
  return screened;
}

Structure read_structure(std::string_view text, MoleculeFormat format) {
  const bool is_cif = format == MoleculeFormat::mmcif;
  std::string plain = plain_lines(std::string(text));
  if (!is_cif) plain = screen_pdb(plain);
  try {
    return read_atoms(plain, is_cif, format == MoleculeFormat::pdb_assembly);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("it is damaged: {}", one_line(error.what()));
  }
}

}  // namespace

Cloud balls_for(const std::vector<Atom>& atoms) {
  Cloud cloud{.colour_scale = 255};
  for (const Atom& atom : atoms) {
    cloud.positions.emplace_back(atom.position[0], atom.position[1], atom.position[2]);
    cloud.colours.push_back(colour_of(atom));
    // Water at its full size would hide what it surrounds.
    cloud.radii.push_back(atom.is_in_water ? 0.45F : std::max(atom.van_der_waals_radius, 1.0F));
  }
  return cloud;
}

Cloud import_molecule(std::string_view text, MoleculeFormat format, const Warn& warn) {
  const Structure structure = read_structure(text, format);
  if (structure.atoms.empty()) fail("it has no atoms of a PDB or an mmCIF structure");
  if (structure.model_count > 1 && format != MoleculeFormat::pdb_assembly)
    report(warn, "only the first of its {} models is shown", structure.model_count);
  return balls_for(structure.atoms);
}

}  // namespace epipole
