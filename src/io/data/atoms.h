#pragma once

// Clang reads gemmi's headers only as C++17, so atoms.cpp is compiled as that.

#include <array>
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
  /// Of the first model. Of an atom that was seen in several places, the first is kept.
  std::vector<Atom> atoms;
  std::size_t model_count = 0;
};

/// Throws gemmi's exceptions.
Structure read_atoms(std::string_view text, bool is_cif);

}  // namespace epipole
