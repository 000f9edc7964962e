#pragma once

#include <sys/mman.h>

#include <filesystem>

#include "base/fail.h"
#include "platform/descriptor.h"
#include "platform/file.h"

namespace epipole {

/// Owns a file that lies only in memory, for a library that writes to nothing but a path.
class MemoryFile {
 public:
  /// Throws Error.
  MemoryFile() : file_(memfd_create("epipole", MFD_CLOEXEC)) {
    if (!file_) fail("no file can be made in memory: {}", system_error_text());
  }

  [[nodiscard]] std::filesystem::path path() const {
    return fmt::format("/proc/self/fd/{}", file_.get());
  }
  [[nodiscard]] std::string contents() const {
    return peek_file(path(), 0, std::filesystem::file_size(path()));
  }

 private:
  Descriptor file_;
};

}  // namespace epipole
