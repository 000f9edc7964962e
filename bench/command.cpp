#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "base/fail.h"
#include "timing.h"

namespace epipole::bench {

double run_quietly(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  rusage usage{};
  if (status != 0 || wait4(child, &status, 0, &usage) != child || status != 0)
    fail("the command failed");
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

bool time_whole_command(const Settings& settings) {
  if (std::string_view("command").find(settings.only) == std::string_view::npos) return true;
  const auto output =
      std::filesystem::temp_directory_path() / fmt::format("epipole-bench-{}.png", getpid());
  std::vector<double> times(5);
  double memory = 0;
  for (double& time : times) {
    time = milliseconds([&] {
      memory = std::max(memory, run_quietly({EPIPOLE_PROGRAM, "render", bunny, "--display",
                                             "lkg-portrait", "--json", "-o", output}));
    });
  }
  std::filesystem::remove(output);
  const bool met = median(times) < 700 && memory < 400;
  fmt::print(
      "The whole bunny-quilt command: {:.2f} s and {:.0f} MB (targets 0.7 s and 400 MB){}\n\n",
      median(times) / 1000, memory, met ? "" : " MISSED");
  return met;
}

}  // namespace epipole::bench
