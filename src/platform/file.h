#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "epipole/limits.h"

namespace epipole {

/// Enough to tell that a file has changed, or has come or gone.
using FileState = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

FileState state_of(const std::filesystem::path& path);

/// While it lives, it notes each file that this thread checks, reads or is referred to. It must be
/// destroyed on the thread that made it.
class FileLog {
 public:
  /// The files that were read or tried, in that order, each as it was just before.
  using Reads = std::vector<std::pair<std::filesystem::path, FileState>>;

  FileLog();
  ~FileLog();
  FileLog(const FileLog&) = delete;
  FileLog& operator=(const FileLog&) = delete;

  /// For a file that an input names, whether or not it is needed.
  static void note_reference(const std::filesystem::path& path);
  static void note_read(const std::filesystem::path& path);

  [[nodiscard]] const Reads& reads() const { return reads_; }
  /// Those, and the references.
  [[nodiscard]] const std::set<std::filesystem::path>& all() const { return all_; }

 private:
  Reads reads_;
  std::set<std::filesystem::path> read_;
  std::set<std::filesystem::path> all_;
};

/// Errors give the cause without the path.
void check_regular_file(const std::filesystem::path& path);

/// All bytes of a regular file that is not empty. Errors give the cause without the path.
std::string read_file(const std::filesystem::path& path, std::size_t limit = limits::file_bytes);

/// Up to `count` bytes from `offset`, which counts from the end if it is negative. It is empty if
/// there are none, and the file is not logged.
std::string peek_file(const std::filesystem::path& path, std::streamoff offset, std::size_t count);

/// A folder's entries in no order, or none if it cannot be listed.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// The folder that holds it, which is "." for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& path);

/// What `errno` means, in lower case.
std::string system_error_text();

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace epipole
