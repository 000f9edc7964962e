#include "platform/file_watcher.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/statfs.h>

#include <csignal>

#include "base/fail.h"
#include "platform/descriptor.h"

namespace epipole {
namespace {

// Some writers close a file between its parts, and those on other machines do not show as open.
constexpr std::chrono::milliseconds quiet_time(500);
constexpr std::chrono::seconds time_before_warning(5);

// Linux refuses a read lease on a file that any process has open for writing. It can tell only of
// the user's own files, on a local disk.
bool is_open_for_writing(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  // A writer that comes during the lease raises a signal, and this one is ignored by default.
  fcntl(file.get(), F_SETSIG, SIGURG);
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0) return false;
  // NFS and SMB give the same answer whenever the server has not delegated the file.
  const bool is_refused = errno == EAGAIN;
  struct statfs disk {};
  fstatfs(file.get(), &disk);
  const auto kind = static_cast<std::uint32_t>(disk.f_type);
  return is_refused && kind != NFS_SUPER_MAGIC && kind != CIFS_SUPER_MAGIC &&
         kind != SMB2_SUPER_MAGIC;
}

}  // namespace

bool FileWatcher::are_at_rest(const FileLog::Reads& files, const Warn& warn) {
  return std::ranges::all_of(files, [&](const auto& file) {
    if (!is_open_for_writing(file.first)) return state_of(file.first) == file.second;
    if (Clock::now() > changed_at_ + time_before_warning && !std::exchange(has_warned_, true))
      report(warn, "waiting for the program that writes {} to close it", file.first.string());
    return false;
  });
}

bool FileWatcher::poll(const std::function<void()>& read, const Warn& warn) {
  for (auto& [path, state] : files_) {
    if (const FileState now = state_of(path); std::exchange(state, now) != now) {
      changed_at_ = Clock::now();
      is_stale_ = true;
    }
  }
  if (!is_stale_ ||
      (!files_.empty() && (Clock::now() < changed_at_ + quiet_time || !are_at_rest(files_, warn))))
    return false;

  const FileLog log;
  std::exception_ptr failure;
  try {
    read();
  } catch (const Error&) {
    failure = std::current_exception();
  }
  files_ = log.reads();
  changed_at_ = Clock::now();
  has_warned_ = false;
  is_stale_ = !are_at_rest(files_, warn);
  if (failure && !is_stale_) std::rethrow_exception(failure);
  return !is_stale_;
}

}  // namespace epipole
