#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "epipole/limits.h"

namespace epipole {

/// Enough to tell that a file has changed, or has come or gone.
using FileState = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
using FileStates = std::map<std::filesystem::path, FileState>;

FileState state_of(const std::filesystem::path& path);

/// While it lives, notes each file that this thread checks or reads, as it was just before.
class FileLog {
 public:
  explicit FileLog(FileStates& states);
  ~FileLog();
  FileLog(const FileLog&) = delete;
  FileLog& operator=(const FileLog&) = delete;

 private:
  FileStates* outer_;
};

/// Errors give the cause without the path.
void check_regular_file(const std::filesystem::path& path);

/// All bytes of a regular file that is not empty. Errors give the cause without the path.
std::string read_file(const std::filesystem::path& path, std::size_t limit = limits::file_bytes);

/// Writes under a temporary name and renames, so that a failure leaves an old file whole.
/// Errors give the cause without the path.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// The same, of the pieces that `next` gives until it gives an empty one.
void write_file_in_pieces(const std::filesystem::path& path,
                          const std::function<std::string_view()>& next);

/// Throws OptionError if writing `output` would destroy one of the inputs, and Error if its folder
/// is missing.
void check_output(const std::string& output, const std::vector<std::string>& inputs);

/// An unused name in the same folder.
std::filesystem::path temporary_beside(const std::filesystem::path& path);

/// What `errno` means, in lower case.
std::string system_error_text();

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace epipole
