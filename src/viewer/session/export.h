#pragma once

#include <atomic>
#include <future>

#include "epipole/view.h"

namespace epipole::viewer {

/// Draws what a window shows into a file, on another thread. Its end cancels the work.
class Export {
 public:
  /// The job's output names a picture, a video or a page.
  explicit Export(const ViewJob& shown);
  ~Export() { cancel(); }
  Export(const Export&) = delete;
  Export& operator=(const Export&) = delete;

  /// Returns the command that would write the same file.
  static std::string command_for(const ViewJob& shown);

  /// It runs from 0 to 1.
  [[nodiscard]] float progress() const { return progress_; }
  void cancel() { is_cancelled_ = true; }
  [[nodiscard]] bool has_ended() const;
  /// Waits for the end, and returns a sentence on how it went. Throws Error.
  std::string outcome();

 private:
  std::atomic<float> progress_ = 0;
  std::atomic<bool> is_cancelled_ = false;
  std::future<RenderReport> report_;
};

}  // namespace epipole::viewer
