#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/data/atoms.h"
#include "io/importers.h"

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

// gemmi reads what is left of a damaged line as 0, and passes over one that is indented.
std::string screen_pdb(std::string text) {
  std::size_t number = 0;
  for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) {
    ++number;
    const std::string_view line = std::string_view(text).substr(at, text.find('\n', at) - at);
    const std::string start = lower_case(trim(line).substr(0, 6));
    if (!start.starts_with("atom ") && start != "hetatm") continue;
    for (std::size_t column = 30; column < 54; column += 8) {
      if (line[0] <= ' ' || line.size() < 54 || !parse_number(trim(line.substr(column, 8))))
        fail("line {}: an atom begins in column 1, with x, y and z in columns 31 to 54", number);
    }
    // Old files number their lines where the element and its charge now stand.
    if (line.size() > 76 && parse_number(trim(line.substr(76, 4))))
      std::fill_n(&text[at + 72], line.size() - 72, ' ');
  }
  return text;
}

Structure read_structure(std::string_view text, bool is_cif) {
  std::string plain = plain_lines(std::string(text));
  if (!is_cif) plain = screen_pdb(std::move(plain));
  try {
    return read_atoms(plain, is_cif);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("it is damaged: {}", one_line(error.what()));
  }
}

}  // namespace

Cloud import_molecule(std::string_view text, bool is_cif, const Warn& warn) {
  const Structure structure = read_structure(text, is_cif);
  if (structure.atoms.empty()) fail("it has no atoms of a PDB or an mmCIF structure");
  if (structure.model_count > 1)
    report(warn, "only the first of its {} models is shown", structure.model_count);
  Cloud cloud{.colour_scale = 255};
  for (const Atom& atom : structure.atoms) {
    cloud.positions.emplace_back(atom.position[0], atom.position[1], atom.position[2]);
    cloud.colours.push_back(colour_of(atom));
    // Water at its full size would hide what it surrounds.
    cloud.radii.push_back(atom.is_in_water ? 0.45F : std::max(atom.van_der_waals_radius, 1.0F));
  }
  return cloud;
}

}  // namespace epipole
