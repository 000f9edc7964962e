#pragma once

#include <filesystem>

#include "epipole/media.h"

namespace epipole::volumes {

/// Reads a transfer function from a table, or from 3D Slicer's .vp file. Throws an Error that names
/// the file.
std::vector<TransferPoint> read_transfer_file(const std::filesystem::path& path);

}  // namespace epipole::volumes
