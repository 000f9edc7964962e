#pragma once

#include <chrono>
#include <functional>

#include "epipole/error.h"
#include "platform/file.h"

namespace epipole {

/// Loads something from files whenever they change, but never while one is being written.
class FileWatcher {
 public:
  /// Runs `read` on the first call, and then whenever a file that it read has changed and is whole
  /// again. It returns true if `read` ran and saw only whole files; otherwise the caller drops what
  /// was read. An Error from `read` is thrown on only if the files were whole.
  bool poll(const std::function<void()>& read, const Warn& warn);

 private:
  using Clock = std::chrono::steady_clock;

  /// Returns whether each of the files is as it is listed, and nobody has it open for writing.
  bool are_at_rest(const FileLog::Reads& files, const Warn& warn);

  /// These are the files as they were last seen, and the time since which they have been so.
  FileLog::Reads files_;
  Clock::time_point changed_at_;
  bool is_stale_ = true;
  bool has_warned_ = false;
};

}  // namespace epipole
