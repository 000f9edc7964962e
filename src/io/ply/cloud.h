#pragma once

#include "io/ply/reader.h"
#include "scene/model/cloud.h"

namespace epipole::ply {

/// Reads a file's vertices and edges as a cloud. The file must have vertices.
Cloud read_cloud(const Header& header, Body body, const DataOptions& options);

}  // namespace epipole::ply
