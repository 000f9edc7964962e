#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace epipole {

/// Returns the folders in which desktops mount drives, or those that EPIPOLE_DRIVES lists.
std::vector<std::string> mount_folders();

/// Returns the full paths of `file` on all mounted drives that have it. `file` is relative to a
/// drive's top folder.
std::set<std::string> find_on_drives(const std::filesystem::path& file);

}  // namespace epipole
