#pragma once

#include "epipole/frame_loop.h"
#include "epipole/recording.h"
#include "jobs/inputs/composed_scene.h"
#include "platform/file_watcher.h"

namespace epipole {

/// Any code that waits asks ShouldStop at least this often.
inline constexpr double poll_seconds = 0.1;

inline bool stopped(const ShouldStop& should_stop) { return should_stop && should_stop(); }

bool names_a_recording(const std::string& input);

/// Returns the time between two stamps by the stream's own clock, if that clock ran from the one to
/// the other.
std::optional<double> seconds_between(const std::optional<Stamp>& before,
                                      const std::optional<Stamp>& after);

/// Returns true if any input is a host.
bool has_host(const SceneOptions& scene);
/// Returns true if any input is a host or a recording.
bool has_stream(const SceneOptions& scene);

/// Returns the scene's options, with the host and the keys of the display's file where they give
/// none.
SceneOptions with_host_of(const Display& display, SceneOptions scene);

/// Merges a job's files, recordings and hosts into one sequence of frames.
class InputSource final : public Source {
 public:
  /// Says how the inputs are followed over time.
  struct Options {
    /// `every_frame` takes a host's frames in order, and not only the newest. `with_key_frame` also
    /// fetches the frame that began the scene.
    bool every_frame = false;
    bool with_key_frame = false;
    /// Loads the files again when one changes.
    bool watch = false;
    /// Recordings start again at their end.
    bool loop = false;
    /// The models' animations play, and seek() moves through them.
    bool animates = false;
    /// The seconds for which frame_at() waits for a new frame, once it has given the first.
    double patience = 0;
    /// Makes frame_at() give the first frame for all times.
    bool holds_first_frame = false;
    /// The job's camera, in the models' coordinates. It bears on the choice of the upward axis.
    CameraOptions camera{};
  };

  /// Opens recordings and calls hosts, but loads no model. Throws OptionError or Error.
  InputSource(const SceneOptions& scene, const Options& options, Warn warn);

  SourceFrame frame_at(double seconds) override;

  [[nodiscard]] bool is_live() const { return !hosts_.empty(); }
  /// Returns the frame count of the longest recording, or 0. A shorter one holds its last frame.
  [[nodiscard]] std::size_t recorded_frames() const;
  /// Returns true if advance() can never give another frame.
  [[nodiscard]] bool has_ended() const;

  /// Returns the length of the animation that plays. It is 0 if none does, or if the models are not
  /// loaded yet.
  [[nodiscard]] double animation_seconds() const {
    return models_ && options_.animates ? models_->seconds() : 0;
  }
  /// The next advance() shows the animation at this time.
  void seek(double seconds) { time_ = seconds; }

  /// Moves to the next frame, if there is one within `seconds`. Throws Error.
  bool advance(double seconds);
  /// Waits for the first frame, unless `should_stop` ends the wait.
  bool start(const ShouldStop& should_stop);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Returns the axis that stands the frame upright. It may change whenever the files are loaded.
  [[nodiscard]] const UpChoice& up() const { return up_; }
  /// Returns the names of the files' own cameras.
  [[nodiscard]] const std::vector<std::string>& cameras() const { return cameras_; }
  /// Returns true if this frame is the first, or the first of a new scene.
  [[nodiscard]] bool begins_scene() const { return begins_scene_; }
  /// Says why a watched file could not be loaded again. It is empty once the file loads.
  [[nodiscard]] const std::string& reload_error() const { return reload_error_; }
  /// Returns the stamp of the first host, or else of the first recording.
  [[nodiscard]] std::optional<Stamp> stamp() const;

 private:
  /// Pairs a recording or a host with its latest frame.
  template <class Reader>
  struct Stream {
    Reader reader;
    std::optional<StreamFrame> latest{};
  };

  void take(std::optional<StreamFrame>& latest, StreamFrame next);
  bool load_files();
  bool step_recordings();
  bool poll_hosts(double seconds);
  [[nodiscard]] Frame merge(bool key_frames) const;

  /// These options keep only the models among their inputs.
  SceneOptions scene_;
  Options options_;
  Warn warn_;
  UpChoice up_;
  std::optional<ComposedScene> models_;
  FigureOptions figure_;
  std::vector<std::string> cameras_;
  double time_;
  /// This frame holds the models as they stand at `posed_time_`.
  std::optional<Frame> files_;
  double posed_time_ = 0;
  FileWatcher watcher_;
  std::string reload_error_;
  std::vector<Stream<Recording>> recordings_;
  std::size_t next_recorded_ = 0;
  std::vector<Stream<Receiver>> hosts_;

  Frame frame_;
  bool started_ = false;
  bool begins_scene_ = true;
};

}  // namespace epipole
