#include "platform/new_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "platform/file.h"

namespace epipole {

bool create_new_file(const std::filesystem::path& path, std::string_view bytes, bool is_secret) {
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_secret ? 0600 : 0644);
  if (file < 0 && errno == EEXIST) return false;
  if (file < 0) fail("cannot write: {}", system_error_text());
  const bool is_written = write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (close(file) == 0 && is_written) return true;
  const std::string cause = system_error_text();
  unlink(path.c_str());
  fail("cannot write: {}", cause);
}

bool create_new_folder(const std::filesystem::path& path, bool is_secret) {
  if (mkdir(path.c_str(), is_secret ? 0700 : 0777) == 0) return true;
  if (errno != EEXIST) fail("cannot write: {}", system_error_text());
  return false;
}

}  // namespace epipole
