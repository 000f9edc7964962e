#pragma once

#include <functional>
#include <optional>

#include "support/folder.h"

namespace epipole::test {

/// Of the steady clock, which all processes share.
double seconds_now();
void pause_for(double seconds);

/// Asks again and again. Throws Error, naming `what`, if it is still not so after a minute.
void wait_until(const std::string& what, const std::function<bool()>& done);

/// One of the programs that are built beside `epipole`.
std::string built_program(const std::string& name);

/// The exit status, or -1 after a signal.
int run_shell(const std::string& command);

/// A child that is killed with the object, or with its parent.
class Process {
 public:
  explicit Process(std::vector<std::string> words, const std::string& folder = ".");
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void signal(int number) const;
  bool is_running();
  /// The exit status, or 128 plus the signal that ended it.
  int wait();

  /// So far.
  [[nodiscard]] std::string out() const { return streams_.read("out"); }
  [[nodiscard]] std::string err() const { return streams_.read("err"); }
  /// Waits for `words` on standard error, and gives the word that follows.
  std::string word_after(const std::string& words);

 private:
  Folder streams_;
  int id_;
  std::optional<int> status_;
};

}  // namespace epipole::test
