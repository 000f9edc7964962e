#pragma once

// Clang reads gemmi's headers only as C++17, so atoms.cpp is compiled as that.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace epipole {

enum class SecondaryStructure : std::uint8_t { coil, helix, strand };

/// Says what an atom is to a ribbon.
enum class AtomRole : std::uint8_t { other, alpha_carbon, sugar_carbon, base_tip };

/// Describes one atom of a molecule.
struct Atom {
  std::array<double, 3> position;  ///< The position and the radius are in ångströms.
  float van_der_waals_radius;
  std::string_view element;  ///< The symbol, such as "Fe", is in static storage.
  bool is_metal;
  bool is_in_water;
  float covalent_radius = 0;
  float b_factor = 0;
  /// The chain is an index into Structure::chains. Residues are numbered through the whole file.
  std::uint32_t chain = 0;
  std::uint32_t residue = 0;
  AtomRole role = AtomRole::other;
  SecondaryStructure structure = SecondaryStructure::coil;
};

/// Holds the atoms of a structure file.
struct Structure {
  /// If an atom was seen in several places, only the first is kept.
  std::vector<Atom> atoms;
  std::size_t model_count = 0;
  /// Each copy of a chain in an assembly has an entry of its own.
  std::vector<std::string> chains{};
  bool states_secondary_structure = false;
  /// The names of the biological assemblies that the file describes.
  std::vector<std::string> assemblies{};
};

/// Reads the atoms of the first model, or of all with `takes_all_models`. With the name of an
/// assembly, it gives that one's atoms, or none if there is no such. It stops soon after `most`
/// atoms. Throws gemmi's exceptions.
Structure read_atoms(std::string_view text, bool is_cif, bool takes_all_models,
                     const std::string& assembly, std::size_t most);

/// These return an atom at the origin, given an element's symbol in any letter case, or its number.
std::optional<Atom> atom_of(std::string_view symbol);
std::optional<Atom> atom_of(int atomic_number);

/// Returns true if a residue is a standard amino acid, a nucleotide or water.
bool is_standard_residue(std::string_view name);

}  // namespace epipole
