#pragma once

#include <filesystem>
#include <optional>

namespace epipole {

/// Finds a file that another package installs, such as a font, by any of its places under a `share`
/// folder. It looks in the one beside the program's `bin`, where an archive has its copies, and
/// then in those of XDG_DATA_DIRS.
std::optional<std::filesystem::path> find_data_file(std::initializer_list<const char*> places);

}  // namespace epipole
