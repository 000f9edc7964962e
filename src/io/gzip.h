#pragma once

#include <filesystem>
#include <string>

namespace epipole {

/// Like read_file(), for a file that gzip has compressed. One that a browser has unpacked without
/// renaming it is read as it is.
std::string read_gzip_file(const std::filesystem::path& path);

}  // namespace epipole
