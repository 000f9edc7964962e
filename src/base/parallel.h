#pragma once

#include <cstddef>
#include <functional>

namespace epipole {

/// Calls `work(i)` for i from 0 to count - 1, on any threads. Each call should be worth several
/// microseconds. An exception from `work` is thrown again here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same for the rows of a picture.
void parallel_rows(int height, const std::function<void(int)>& work);

/// While it lives, the loops above call `check` between this thread's steps, so that an exception
/// from there ends long work early.
class Checkpoints {
 public:
  explicit Checkpoints(std::function<void()> check);
  ~Checkpoints();
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;

  /// For a long loop of another kind.
  static void pass();

 private:
  std::function<void()> check_;
  const Checkpoints* outer_;
};

}  // namespace epipole
