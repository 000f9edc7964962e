#pragma once

#include <filesystem>

#include "platform/descriptor.h"

namespace epipole {

/// Holds an advisory lock on a file or a folder, which ends with the object or the process. On a
/// file system without locks it does nothing.
class FileLock {
 public:
  enum class Kind { shared, exclusive };

  FileLock() = default;
  /// Waits until the lock can be had.
  FileLock(const std::filesystem::path& path, Kind kind);

  /// Returns false if the file could not be opened.
  explicit operator bool() const { return static_cast<bool>(file_); }

  /// Returns false if another process holds the lock too. This one has then given up its share.
  bool try_to_make_exclusive();

 private:
  Descriptor file_;
};

}  // namespace epipole
