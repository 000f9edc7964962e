#pragma once

#include <chrono>
#include <filesystem>
#include <string_view>

#include "platform/descriptor.h"

namespace epipole {

/// Writes a file that takes its name only when it is whole, so that a failure or a kill leaves an
/// old file unharmed and no new one behind. It takes over the old file's permissions, and follows a
/// symbolic link. Errors give the cause without the path.
class PendingFile {
 public:
  /// Throws Error if the folder or an old file cannot be written.
  explicit PendingFile(const std::filesystem::path& path);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Appends bytes. It also works after commit().
  void write(std::string_view bytes);
  /// Replaces bytes that are there already.
  void overwrite(std::size_t offset, std::string_view bytes);
  /// Keeps only the first `size` bytes.
  void truncate(std::uintmax_t size);
  void commit();

  /// Until commit(), this process can open the file by path(). So can a child that inherits the
  /// descriptor.
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] int descriptor() const { return file_.get(); }

 private:
  std::filesystem::path target_;
  /// This hidden name is needed only where the file system has no unnamed files, and briefly in
  /// commit().
  std::filesystem::path temporary_;
  Descriptor file_;
};

/// Writes a whole file through a PendingFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Removes the hidden temporary files that killed processes have left in a folder, if they are at
/// least `age` old. On a cluster another machine's lock may not show, but its writing does.
void remove_abandoned_files(const std::filesystem::path& folder,
                            std::chrono::seconds age = std::chrono::minutes(10));

}  // namespace epipole
