#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace epipole {

/// The folders in which desktops mount drives, or those that EPIPOLE_DRIVES lists.
std::vector<std::string> mount_folders();

/// The full paths of `file` on all mounted drives that have it. `file` counts from a drive's top.
std::set<std::string> find_on_drives(const std::filesystem::path& file);

}  // namespace epipole
