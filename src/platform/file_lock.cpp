#include "platform/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

namespace epipole {

FileLock::FileLock(const std::filesystem::path& path, Kind kind)
    : file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  flock(file_.get(), kind == Kind::shared ? LOCK_SH : LOCK_EX);
}

bool FileLock::try_to_make_exclusive() {
  return flock(file_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace epipole
