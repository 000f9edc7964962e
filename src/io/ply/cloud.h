#pragma once

#include "io/ply/reader.h"
#include "scene/model/cloud.h"

namespace epipole::ply {

/// Its vertices, of which it must have some, and its edges.
Cloud read_cloud(const Header& header, Body body, const DataOptions& options);

}  // namespace epipole::ply
