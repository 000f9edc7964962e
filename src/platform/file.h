#pragma once

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "epipole/limits.h"

namespace epipole {

/// A file's time and size are enough to tell that it has changed, or has come or gone.
using FileState = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

FileState state_of(const std::filesystem::path& path);

/// Notes each file that this thread checks, reads or is referred to, for as long as the log lives.
/// It must be destroyed on the thread that made it.
class FileLog {
 public:
  /// Lists the files that were read or tried, in that order, each with its state just before.
  using Reads = std::vector<std::pair<std::filesystem::path, FileState>>;

  FileLog();
  ~FileLog();
  FileLog(const FileLog&) = delete;
  FileLog& operator=(const FileLog&) = delete;

  /// Notes a file that an input names, whether or not it is needed.
  static void note_reference(const std::filesystem::path& path);
  static void note_read(const std::filesystem::path& path);

  [[nodiscard]] const Reads& reads() const { return reads_; }
  /// Returns the files that were read or tried, and those that were only referred to.
  [[nodiscard]] const std::set<std::filesystem::path>& all() const { return all_; }

 private:
  Reads reads_;
  std::set<std::filesystem::path> read_;
  std::set<std::filesystem::path> all_;
};

/// Throws Error unless the path names a regular file. The message gives the cause without the path.
void check_regular_file(const std::filesystem::path& path);

/// Reads all of a regular file, which must not be empty. Errors give the cause without the path.
std::string read_file(const std::filesystem::path& path, std::size_t limit = limits::file_bytes);

/// Reads up to `count` bytes from `offset`, which counts from the end if it is negative. The result
/// is empty if there are none. The file is not logged.
std::string peek_file(const std::filesystem::path& path, std::streamoff offset, std::size_t count);

/// Returns a folder's entries in no order, or none if it cannot be listed.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// Returns the folder that holds a path, which is "." for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& path);

/// Returns what `errno` means, in lower case.
std::string system_error_text();

/// Returns a path's extension with its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// Returns the extension that says the format, which may come before .gz.
inline std::string format_of(const std::filesystem::path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path);
}

inline bool is_among(const std::string& extension, std::initializer_list<std::string_view> known) {
  return std::ranges::count(known, extension) > 0;
}

}  // namespace epipole
