#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// The symbol of the element on a PDB file's ATOM or HETATM line that does not state it. The format
/// tells the carbon " CA " from the calcium "CA  " by a space, which many programs drop. So the
/// residue decides where it can. `line` has at least 20 columns.
std::string infer_element(std::string_view line);

}  // namespace epipole
