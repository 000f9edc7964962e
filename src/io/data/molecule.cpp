#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/data/atoms.h"
#include "io/data/pdb_elements.h"
#include "io/importers.h"
#include "io/meshes/statements.h"

namespace epipole {
namespace {

// The usual colours of Corey, Pauling and Koltun, with a lighter carbon that shows its shading.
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

// A symbol, which may be numbered as in "C12", or an atomic number; and then x, y and z.
std::optional<Atom> xyz_atom(std::string_view line, bool takes_numbers) {
  const std::string_view label = take_word(line);
  const double number = parse_number(label).value_or(0);
  std::optional<Atom> atom =
      takes_numbers && number >= 1 && number <= 118 && number == std::floor(number)
          ? atom_of(static_cast<int>(number))
          : atom_of(
                label.substr(0, takes_numbers ? label.find_first_of("0123456789") : label.size()));
  for (std::size_t k = 0; k < 3 && atom; ++k) {
    const std::optional<double> coordinate = parse_coordinate(take_word(line));
    if (!coordinate) return std::nullopt;
    atom->position[k] = *coordinate;
  }
  return atom;
}

}  // namespace

Cloud import_molecule(std::string_view text, MoleculeFormat format, const Warn& warn) {
  const Structure structure = read_structure(text, format);
  if (structure.atoms.empty()) fail("it has no atoms of a PDB or an mmCIF structure");
  if (structure.model_count > 1 && format != MoleculeFormat::pdb_assembly)
    report(warn, "only the first of its {} models is shown", structure.model_count);
  return balls_for(structure.atoms);
}

std::optional<Cloud> import_xyz_molecule(std::string_view text, const Warn& warn) {
  text = trim(without_utf8_mark(text));
  const auto take_line = [&] {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
    return line;
  };
  // The count of atoms and a comment come first, but people leave them out.
  const std::string_view whole = text;
  const std::optional<double> count = parse_number(trim(take_line()));
  // A scanner's file may begin with a count too, but has a point where the comment would be.
  const std::string_view before_comment = text;
  const bool has_comment = count && !xyz_atom(take_line(), true);
  if (!has_comment) text = count ? before_comment : whole;

  std::vector<Atom> atoms;
  while (!text.empty() && (!count || std::ssize(atoms) < *count)) {
    const std::string_view line = take_line();
    if (trim(line).empty()) continue;
    const std::optional<Atom> atom = xyz_atom(line, has_comment);
    if (!atom) return std::nullopt;
    atoms.push_back(*atom);
    check_limit(atoms.size(), limits::vertices, "atoms");
  }
  if (atoms.empty()) return std::nullopt;
  if (count && std::ssize(atoms) < *count)
    fail("it counts {} atoms but has {}; is the file cut short?", *count, atoms.size());
  if (!trim(text).empty())
    report(warn, "only its first {} atoms, which are one frame, are shown", atoms.size());
  return balls_for(atoms);
}

}  // namespace epipole
