#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

namespace epipole {

/// XXH3 as 16 hexadecimal digits. It tells contents apart, but does not resist forgery.
std::string digest_of(std::string_view bytes);

/// The same for a file's first `count` bytes, or for all that it has. Errors give the cause without
/// the path.
std::string digest_of_file(const std::filesystem::path& path,
                           std::uintmax_t count = std::numeric_limits<std::uintmax_t>::max());

}  // namespace epipole
