#pragma once

// Checkpoints end long work early, even within one frame. This header is provisional.

#include <functional>

namespace epipole {

/// Lets a caller interrupt long work on this thread. While the object lives, the library calls
/// `check` between the thread's steps, and an exception from `check` ends the work.
class Checkpoints {
 public:
  explicit Checkpoints(std::function<void()> check);
  ~Checkpoints();
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;

  /// Calls this thread's check, if it has one.
  static void pass();

 private:
  std::function<void()> check_;
  const Checkpoints* outer_;
};

}  // namespace epipole
