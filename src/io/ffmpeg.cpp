#include "io/ffmpeg.h"

#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <regex>

#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"

namespace epipole {

std::vector<std::string> file_input(const std::string& path) {
  return {"-protocol_whitelist", "file", "-i", "file:" + path};
}

Ffmpeg::Ffmpeg(std::vector<std::string> words, Pipe pipe, int shared) {
  // A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("{}", system_error_text());
  pipe_.reset(fdopen(ends[0], "r"));

  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1],
                                   pipe == Pipe::to_it ? STDIN_FILENO : STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(complaints_.get()), STDERR_FILENO);
  if (shared >= 0) posix_spawn_file_actions_adddup2(&actions, shared, shared);
  // In a group of its own, Ctrl-C does not reach it and is not taken for its failure.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  errno = posix_spawnp(&process_, arguments[0], &actions, &attributes, arguments.data(), environ);
  const std::string cause = errno == 0 ? "" : system_error_text();
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (!cause.empty()) fail("cannot start the {} program ({}); install ffmpeg", words[0], cause);
}

Ffmpeg::~Ffmpeg() {
  cancel();
  waitpid(process_, nullptr, 0);
}

void Ffmpeg::cancel() const { kill(process_, SIGKILL); }

bool Ffmpeg::send(const void* bytes, std::size_t count) {
  for (const char* next = static_cast<const char*>(bytes); count > 0;) {
    const ssize_t sent = ::send(fileno(pipe_.get()), next, count, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    next += std::max<ssize_t>(sent, 0);
    count -= std::max<ssize_t>(sent, 0);
  }
  return true;
}

std::string Ffmpeg::complaint() const {
  std::string text(4000, '\0');
  text.resize(std::max<ssize_t>(pread(fileno(complaints_.get()), text.data(), text.size(), 0), 0));
  // A line may begin with an input's name, or with a part of ffmpeg and its address in memory.
  static const std::regex input_name("^(file|pipe):.*: ");
  static const std::regex part(R"(\[(\S+) @ 0x[0-9a-f]+\] )");
  std::vector<std::string> causes;
  for (const std::string_view line : split(trim(text), "\n")) {
    const std::string cause =
        std::regex_replace(std::regex_replace(std::string(line), input_name, ""), part, "$1: ");
    if (causes.size() < 2 && std::ranges::count(causes, cause) == 0) causes.push_back(cause);
  }
  return fmt::format("{}", fmt::join(causes, "; "));
}

std::string Ffmpeg::finish() {
  shutdown(fileno(pipe_.get()), SHUT_RDWR);
  // It is not reaped, so that cancel() can never hit a stranger with the same number.
  siginfo_t ending{};
  while (waitid(P_PID, process_, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  if (ending.si_status == (ending.si_code == CLD_EXITED ? 0 : SIGKILL)) return "";
  return complaint().empty() ? "no cause given" : complaint();
}

}  // namespace epipole
