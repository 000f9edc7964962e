#pragma once

#include <chrono>

namespace epipole::app {

/// Shows progress on standard error, as a bar on a terminal and otherwise as a line now and then. A
/// short job shows nothing.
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
  /// The seconds from `start_` until progress was last shown.
  double shown_at_ = 0;
  bool has_line_ = false;
};

}  // namespace epipole::app
