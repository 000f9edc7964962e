#pragma once

#include <filesystem>

#include "scene/model/cloud.h"

namespace epipole {

/// Reads lidar points in ASPRS's LAS 1.0 to 1.4, or LAZ. Heights are converted to the unit of x and
/// y. Errors and warnings give the cause without the file's name.
Cloud import_las(const std::filesystem::path& path, const DataOptions& options, const Warn& warn);

}  // namespace epipole
