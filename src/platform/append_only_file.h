#pragma once

#include <filesystem>
#include <string_view>

#include "platform/descriptor.h"

namespace epipole {

/// Owns a file that one process at a time adds to, such as a study's results. The file is removed
/// with the object if it is still empty. Errors give the cause without the path.
class AppendOnlyFile {
 public:
  /// Opens the file, or makes it. Throws Error.
  explicit AppendOnlyFile(std::filesystem::path path);
  ~AppendOnlyFile();
  AppendOnlyFile(const AppendOnlyFile&) = delete;
  AppendOnlyFile& operator=(const AppendOnlyFile&) = delete;

  /// Returns false if another process has the file open in this way. It must then not be changed.
  [[nodiscard]] bool is_ours() const { return is_ours_; }
  [[nodiscard]] bool is_empty() const;

  /// Returns once the bytes are on the disk. On failure it removes any part of them, and throws
  /// Error.
  void append(std::string_view bytes);
  /// Keeps only the first `size` bytes. Throws Error on failure.
  void truncate(std::size_t size);

 private:
  std::filesystem::path path_;
  Descriptor file_;
  bool is_ours_ = false;
};

}  // namespace epipole
