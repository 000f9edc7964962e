#pragma once

#include "epipole/job.h"

namespace epipole {

/// Describes all that `epipole serve` does. Recordings play at their own pace, over and over, and
/// the frames of other hosts are passed on.
struct ServeJob {
  SceneOptions scene{};
  HostOptions host{};
  /// Loads the files again when one that was read changes. A broken one leaves the scene as it was.
  bool watch = false;
  /// The frames a second at which a scene that stands still is sent.
  double frame_rate = 30;
  /// Gets the address once displays can receive the scene.
  std::function<void(const std::string&)> on_ready{};
  ShouldStop should_stop{};
  std::function<void()> on_reload{};
};

/// Returns only when told to stop. Throws OptionError or Error.
void run(const ServeJob& job, const Warn& warn = {});

/// Describes all that `epipole record` does.
struct RecordJob {
  SceneOptions scene{};
  /// The file to write. Its name must end in recording_extension.
  std::string output{};
  /// Recording ends at the first of these limits, when the inputs end, or when it is told to stop.
  std::optional<int> frames{};
  std::optional<double> seconds{};
  ShouldStop should_stop{};
};

/// Reports what a RecordJob saved.
struct RecordReport {
  std::size_t frames = 0;
  /// The number of frames that the host no longer had when their turn came.
  std::size_t missed_frames = 0;
  double seconds = 0;
};

/// Throws OptionError or Error. What was recorded until then is kept.
RecordReport run(const RecordJob& job, const Warn& warn = {});

}  // namespace epipole
