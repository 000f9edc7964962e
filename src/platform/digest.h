#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

namespace epipole {

/// Returns the XXH3 hash as 16 hexadecimal digits. It tells contents apart, but does not resist
/// forgery.
std::string digest_of(std::string_view bytes);

/// Hashes a file's first `count` bytes in the same way, or all of a shorter file. Errors give the
/// cause without the path.
std::string digest_of_file(const std::filesystem::path& path,
                           std::uintmax_t count = std::numeric_limits<std::uintmax_t>::max());

}  // namespace epipole
