#include "platform/pending_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <random>

#include "base/fail.h"
#include "platform/file.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_start = ".epipole-";
constexpr std::string_view temporary_end = ".part";
constexpr std::size_t temporary_digits = 8;

fs::path temporary_beside(const fs::path& path) {
  return path.parent_path() / fmt::format("{}{:0{}x}{}", temporary_start, std::random_device{}(),
                                          temporary_digits, temporary_end);
}

[[noreturn]] void fail_to_write() { fail("cannot write: {}", system_error_text()); }

}  // namespace

PendingFile::PendingFile(const fs::path& path) : target_(path) {
  struct stat old {};
  const bool replaces = stat(path.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) fail_to_write();
  if (replaces) {
    if (S_ISDIR(old.st_mode)) fail("cannot write: is a directory");
    if (!S_ISREG(old.st_mode)) fail("cannot write: it is not a regular file");
    if (access(path.c_str(), W_OK) != 0) fail_to_write();
    target_ = fs::canonical(path);
  }
  const mode_t mode = replaces ? 0600 : 0666;
  file_ = Descriptor(open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  // NFS and FAT have no unnamed files, and naming one needs /proc.
  if (!file_ || access(this->path().c_str(), F_OK) != 0) {
    temporary_ = temporary_beside(target_);
    file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
    if (!file_) fail_to_write();
  }
  flock(file_.get(), LOCK_SH | LOCK_NB);
  if (!replaces) return;
  // A group that cannot be kept must not hand its rights to another.
  const bool keeps_group = fchown(file_.get(), old.st_uid, old.st_gid) == 0 ||
                           fchown(file_.get(), static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(file_.get(), old.st_mode & (keeps_group ? 0777U : 0707U));
}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

fs::path PendingFile::path() const {
  return temporary_.empty() ? fs::path(fmt::format("/proc/self/fd/{}", file_.get())) : temporary_;
}

void PendingFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_to_write();
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

void PendingFile::overwrite(std::size_t offset, std::string_view bytes) {
  lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET);
  write(bytes);
  lseek(file_.get(), 0, SEEK_END);
}

void PendingFile::truncate(std::uintmax_t size) {
  if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0) fail_to_write();
  lseek(file_.get(), 0, SEEK_END);
}

void PendingFile::commit() {
  // NFS reports a full disk only when a descriptor is closed.
  if (close(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0)) != 0) fail_to_write();
  if (temporary_.empty()) {
    const auto link_as = [from = path()](const fs::path& name) {
      return linkat(AT_FDCWD, from.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_)) return;
    // A link cannot replace a file, so it takes two steps.
    const fs::path name = temporary_beside(target_);
    if (!link_as(name)) fail_to_write();
    temporary_ = name;
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_to_write();
  temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

void remove_abandoned_files(const fs::path& folder, std::chrono::seconds age) {
  for (const fs::path& path : files_in(folder)) {
    const std::string name = path.filename();
    if (!name.starts_with(temporary_start) || !name.ends_with(temporary_end) ||
        name.size() != temporary_start.size() + temporary_digits + temporary_end.size())
      continue;
    if (fs::file_time_type::clock::now() < state_of(path).first + age) continue;
    const Descriptor file(open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (file && flock(file.get(), LOCK_EX | LOCK_NB) == 0) unlink(path.c_str());
  }
}

}  // namespace epipole
