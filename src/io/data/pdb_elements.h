#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// Returns the symbol of the element on a PDB file's ATOM or HETATM line that does not state it.
/// The format tells the carbon " CA " from the calcium "CA  " by a space, which many programs drop.
/// So the residue decides where it can. `line` must have at least 20 columns.
std::string infer_element(std::string_view line);

}  // namespace epipole
