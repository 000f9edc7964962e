#include "support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "base/fail.h"

namespace epipole::test {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void pause_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void wait_until(const std::string& what, const std::function<bool()>& done) {
  for (const double end = seconds_now() + 60; !done(); pause_for(0.02)) {
    if (seconds_now() > end) fail("waited in vain for {}", what);
  }
}

std::string built_program(const std::string& name) {
  return std::filesystem::path(EPIPOLE_PROGRAM).replace_filename(name);
}

int run_shell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the tests write these commands themselves.
  const int status = std::system(command.c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Process::Process(std::vector<std::string> words, const std::string& folder) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  const std::string out = streams_.write("out", "");
  const std::string err = streams_.write("err", "");
  id_ = fork();
  if (id_ < 0) fail("cannot start {}", words[0]);
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
  if (chdir(folder.c_str()) == 0) execvp(pointers[0], pointers.data());
  _exit(127);
}

Process::~Process() {
  if (status_) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

bool Process::is_running() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return !status_;
}

int Process::wait() {
  wait_until("a program to end", [&] { return !is_running(); });
  return *status_;
}

std::string Process::word_after(const std::string& words) {
  std::string text;
  wait_until(words, [&] {
    const bool running = is_running();
    text = err();
    if (text.find('\n', text.find(words)) != std::string::npos) return true;
    if (!running) fail("it ended without '{}': {}", words, text);
    return false;
  });
  text.erase(0, text.find(words) + words.size());
  return text.substr(0, text.find_first_of("; \n"));
}

}  // namespace epipole::test
