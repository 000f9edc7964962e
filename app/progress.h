#pragma once

#include <chrono>

namespace epipole::app {

/// On standard error: a bar on a terminal, and otherwise a line now and then. A short job shows
/// none.
class ProgressBar {
 public:
  ProgressBar() = default;
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// `count` is 0 if it is not known. The clock starts when `done` is 0.
  void show(std::size_t done, std::size_t count);

 private:
  std::chrono::steady_clock::time_point start_;
  /// Seconds since then.
  double shown_at_ = 0;
  bool has_line_ = false;
};

}  // namespace epipole::app
