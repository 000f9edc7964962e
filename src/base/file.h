#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "epipole/limits.h"

namespace epipole {

/// Errors give the cause without the path.
void check_regular_file(const std::filesystem::path& path);

/// All bytes of a regular file that is not empty. Errors give the cause without the path.
std::string read_file(const std::filesystem::path& path, std::size_t limit = limits::file_bytes);

/// Writes under a temporary name and renames, so that a failure leaves an old file whole.
/// Errors give the cause without the path.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// An unused name in the same folder.
std::filesystem::path temporary_beside(const std::filesystem::path& path);

/// What `errno` means, in lower case.
std::string system_error_text();

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace epipole
