#include "platform/append_only_file.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/fail.h"
#include "platform/file.h"

namespace epipole {

AppendOnlyFile::AppendOnlyFile(std::filesystem::path path)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) {
  if (!file_) fail("cannot write: {}", system_error_text());
  is_ours_ = flock(file_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

AppendOnlyFile::~AppendOnlyFile() {
  // A device such as /dev/null seems empty too.
  std::error_code ignored;
  if (is_ours_ && is_empty() && std::filesystem::is_regular_file(path_, ignored))
    unlink(path_.c_str());
}

bool AppendOnlyFile::is_empty() const { return lseek(file_.get(), 0, SEEK_END) == 0; }

void AppendOnlyFile::append(std::string_view bytes) {
  const off_t before = lseek(file_.get(), 0, SEEK_END);
  errno = ENOSPC;  // A short write sets no error.
  if (write(file_.get(), bytes.data(), bytes.size()) == std::ssize(bytes) &&
      fsync(file_.get()) == 0)
    return;
  const std::string cause = system_error_text();
  const bool is_clean = ftruncate(file_.get(), before) == 0;
  fail("cannot write: {}{}", cause, is_clean ? "" : "; its end may be cut short");
}

void AppendOnlyFile::truncate(std::size_t size) {
  if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0)
    fail("cannot write: {}", system_error_text());
}

}  // namespace epipole
