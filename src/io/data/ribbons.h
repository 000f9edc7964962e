#pragma once

#include "epipole/resources.h"
#include "io/data/atoms.h"

namespace epipole {

/// Lists one atom for each residue of an unbroken stretch of a protein or a nucleic acid.
using Trace = std::vector<std::uint32_t>;

/// Returns the traces of four residues or more.
std::vector<Trace> traces_of(const std::vector<Atom>& atoms);

/// Finds helices and strands by the distances between alpha carbons, with the thresholds of Zhang
/// and Skolnick's TM-align.
void assign_secondary_structure(const Trace& trace, std::vector<Atom>& atoms);

/// Makes a ribbon along each trace. `points` has each atom's position, and its colour if it has
/// any.
Mesh ribbons_of(const std::vector<Trace>& traces, const std::vector<Atom>& atoms,
                const Mesh& points);

}  // namespace epipole
