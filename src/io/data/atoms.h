#pragma once

// Clang reads gemmi's headers only as C++17, so atoms.cpp is compiled as that.

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace epipole {

struct Atom {
  std::array<double, 3> position;  ///< In ångströms, as is the radius.
  float van_der_waals_radius;
  std::string_view element;  ///< Such as "Fe"; it lasts for ever.
  bool is_metal;
  bool is_in_water;
};

struct Structure {
  /// Of an atom that was seen in several places, the first is kept.
  std::vector<Atom> atoms;
  std::size_t model_count = 0;
};

/// Of the first model, unless it is to take all. Throws gemmi's exceptions.
Structure read_atoms(std::string_view text, bool is_cif, bool takes_all_models);

/// An atom at the origin, from an element's symbol in any letter case, or from its number.
std::optional<Atom> atom_of(std::string_view symbol);
std::optional<Atom> atom_of(int atomic_number);

/// Whether a residue is a standard amino acid, a nucleotide or water.
bool is_standard_residue(std::string_view name);

}  // namespace epipole
