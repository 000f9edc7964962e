#pragma once

#include <filesystem>
#include <string>

namespace epipole {

/// Returns a LAZ file of `count` points as LAS, through LASzip. That library is loaded at the first
/// use. Throws Error if it is missing or the file is bad.
std::string unpack_laz(const std::filesystem::path& path, std::size_t count);

}  // namespace epipole
