#pragma once

#include "epipole/job.h"

namespace epipole {

/// All that `epipole serve` does. Recordings play at their own pace, over and over, and the frames
/// of other hosts are passed on.
struct ServeJob {
  SceneOptions scene{};
  HostOptions host{};
  /// Loads the files again when one that was read changes. A broken one leaves the scene as it was.
  bool watch = false;
  /// How often a second a scene that stands still is sent.
  double frame_rate = 30;
  /// Called with the address once displays can get the scene.
  std::function<void(const std::string&)> on_ready{};
  ShouldStop should_stop{};
  std::function<void()> on_reload{};
};

/// Returns only when told to stop. Throws OptionError or Error.
void run(const ServeJob& job, const Warn& warn = {});

/// All that `epipole record` does.
struct RecordJob {
  SceneOptions scene{};
  /// Ends in recording_extension.
  std::string output{};
  /// It ends at the first of these limits, with its inputs, or when told to stop.
  std::optional<int> frames{};
  std::optional<double> seconds{};
  ShouldStop should_stop{};
};

struct RecordReport {
  std::size_t frames = 0;
  /// Those that the host no longer had when their turn came.
  std::size_t missed_frames = 0;
  double seconds = 0;
};

/// Throws OptionError or Error. What was recorded until then is kept.
RecordReport run(const RecordJob& job, const Warn& warn = {});

}  // namespace epipole
