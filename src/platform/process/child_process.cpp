#include "platform/process/child_process.h"

#include <glib.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "platform/descriptor.h"
#include "platform/file.h"
#include "platform/signals.h"

namespace epipole {

ChildProcess::ChildProcess(std::vector<std::string> words, Pipe pipe, int shared) {
  // A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (!errors_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("{}", system_error_text());
  pipe_.reset(fdopen(ends[0], "r"));
  const Descriptor far_end(ends[1]);

  std::vector<const char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), &std::string::c_str);
  // A signal for the whole process group must stop the job, and not be taken for the child's
  // failure.
  const BlockedSignals blocked{SIGINT, SIGTERM};
  // GLib can do without a fork only if it need not close descriptors.
  const auto flags = static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                              G_SPAWN_LEAVE_DESCRIPTORS_OPEN);
  GError* error = nullptr;
  g_spawn_async_with_pipes_and_fds(nullptr, arguments.data(), nullptr, flags, nullptr, nullptr,
                                   pipe == Pipe::to_it ? far_end.get() : -1,
                                   pipe == Pipe::from_it ? far_end.get() : -1,
                                   fileno(errors_.get()), &shared, &shared, shared >= 0 ? 1 : 0,
                                   &process_, nullptr, nullptr, nullptr, &error);
  const std::unique_ptr<GError, decltype(&g_error_free)> owner(error, g_error_free);
  if (error != nullptr) fail("{}", error->message);
}

ChildProcess::~ChildProcess() {
  cancel();
  waitpid(process_, nullptr, 0);
}

void ChildProcess::cancel() const { kill(process_, SIGKILL); }

bool ChildProcess::send(const void* bytes, std::size_t count) {
  for (const char* next = static_cast<const char*>(bytes); count > 0;) {
    const ssize_t sent = ::send(fileno(pipe_.get()), next, count, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    next += std::max<ssize_t>(sent, 0);
    count -= std::max<ssize_t>(sent, 0);
  }
  return true;
}

bool ChildProcess::wait() {
  shutdown(fileno(pipe_.get()), SHUT_RDWR);
  // The child is not reaped yet, so that cancel() can never hit a stranger with the same number.
  siginfo_t ending{};
  while (waitid(P_PID, process_, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  return ending.si_status == (ending.si_code == CLD_EXITED ? 0 : SIGKILL);
}

std::string ChildProcess::errors(std::size_t count) const {
  std::string text(count, '\0');
  text.resize(std::max<ssize_t>(pread(fileno(errors_.get()), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace epipole
