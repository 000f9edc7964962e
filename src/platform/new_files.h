#pragma once

#include <filesystem>
#include <string_view>

namespace epipole {

/// Writes a file that must be new, and returns false if one is there already. Only its owner can
/// read one that `is_secret`. Throws Error with the cause, and then leaves no file.
bool create_new_file(const std::filesystem::path& path, std::string_view bytes, bool is_secret);

/// Makes an empty folder that must be new, in the same way.
bool create_new_folder(const std::filesystem::path& path, bool is_secret);

}  // namespace epipole
