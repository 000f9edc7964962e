#include "io/data/molecule.h"

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/data/pdb_elements.h"

namespace epipole {
namespace {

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

Structure read_structure(std::string_view text, MoleculeFormat format,
                         const std::string& assembly) {
  const bool is_cif = format == MoleculeFormat::mmcif;
  std::string plain = plain_lines(std::string(text));
  if (!is_cif) plain = screen_pdb(plain);
  try {
    return read_atoms(plain, is_cif, format == MoleculeFormat::pdb_assembly, assembly,
                      limits::vertices);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("it is damaged: {}", one_line(error.what()));
  }
}

}  // namespace

Structure import_molecule(std::string_view text, MoleculeFormat format, const std::string& assembly,
                          const Warn& warn) {
  Structure structure = read_structure(text, format, assembly);
  if (!assembly.empty() && structure.assemblies.empty())
    fail<OptionError>("it describes no biological assembly");
  if (!assembly.empty()) find_name("assembly", assembly, structure.assemblies);
  check_limit(structure.atoms.size(), limits::vertices, "atoms");
  if (structure.atoms.empty()) fail("it has no atoms of a PDB or an mmCIF structure");
  if (structure.model_count > 1 && format != MoleculeFormat::pdb_assembly)
    report(warn, "only the first of its {} models is shown", structure.model_count);
  return structure;
}

}  // namespace epipole
