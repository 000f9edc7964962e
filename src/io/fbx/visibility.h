#pragma once

#include "io/fbx/records.h"

namespace epipole::fbx {

/// Returns the connections that give a node geometry which should not be drawn: under a hidden
/// node, in any level of detail but the finest, or in a game engine's collision shape.
std::vector<const Record*> find_hidden_geometry(const Record& file);

}  // namespace epipole::fbx
