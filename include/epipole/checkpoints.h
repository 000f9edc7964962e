#pragma once

// A way to end long work early, even within one frame. This header is provisional.

#include <functional>

namespace epipole {

/// While it lives, the library calls `check` between the steps that this thread takes, so that an
/// exception from there ends long work early.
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
