#pragma once

// Clang reads gemmi's headers only as C++17, so atoms.cpp is compiled as that.

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace epipole {

/// Describes one atom of a molecule.
struct Atom {
  std::array<double, 3> position;  ///< The position and the radius are in ångströms.
  float van_der_waals_radius;
  std::string_view element;  ///< The symbol, such as "Fe", is in static storage.
  bool is_metal;
  bool is_in_water;
};

/// Holds the atoms of a structure file.
struct Structure {
  /// If an atom was seen in several places, only the first is kept.
  std::vector<Atom> atoms;
  std::size_t model_count = 0;
};

/// Reads the atoms of the first model, or of all with `takes_all_models`. Throws gemmi's
/// exceptions.
Structure read_atoms(std::string_view text, bool is_cif, bool takes_all_models);

/// These return an atom at the origin, given an element's symbol in any letter case, or its number.
std::optional<Atom> atom_of(std::string_view symbol);
std::optional<Atom> atom_of(int atomic_number);

/// Returns true if a residue is a standard amino acid, a nucleotide or water.
bool is_standard_residue(std::string_view name);

}  // namespace epipole
