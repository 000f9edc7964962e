#pragma once

#include <filesystem>
#include <string>

namespace epipole {

/// Reads a file that gzip has compressed, as read_file() reads a plain one. A file that a browser
/// has unpacked without renaming it is read as it is.
std::string read_gzip_file(const std::filesystem::path& path);

}  // namespace epipole
