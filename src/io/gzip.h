#pragma once

#include <filesystem>
#include <string>

namespace epipole {

/// Reads a file that gzip has compressed, as read_file() reads a plain one. A file that a browser
/// has unpacked without renaming it is read as it is.
std::string read_gzip_file(const std::filesystem::path& path);

/// Unpacks the first `count` bytes of a zlib or gzip stream. Throws Error if it has fewer, and does
/// so before taking memory if it is too short to hold them.
std::string inflate_bytes(std::string_view packed, std::size_t count);

}  // namespace epipole
