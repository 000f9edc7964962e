#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace epipole {

/// Runs another program, with a pipe to or from it. What the program writes to standard error is
/// kept. Ctrl-C does not reach it, and it is killed with the object.
class ChildProcess {
 public:
  enum class Pipe : std::uint8_t { from_it, to_it };

  /// The first word is looked for on the PATH. The program inherits the descriptor `shared`, if
  /// there is one. Throws Error with the cause.
  ChildProcess(std::vector<std::string> words, Pipe pipe, int shared = -1);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  [[nodiscard]] std::FILE* output() const { return pipe_.get(); }
  /// Returns false if the program has ended.
  bool send(const void* bytes, std::size_t count);
  /// Kills the program. Any thread may call it.
  void cancel() const;
  /// Closes the pipe and waits. Returns whether the program succeeded or was cancelled.
  bool wait();
  /// Returns up to `count` of the first bytes that the program has written to standard error.
  [[nodiscard]] std::string errors(std::size_t count) const;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File pipe_{nullptr, std::fclose};
  File errors_{std::tmpfile(), std::fclose};
  int process_ = 0;
};

}  // namespace epipole
