#pragma once

#include "epipole/frame_loop.h"
#include "epipole/recording.h"
#include "jobs/inputs/file_scene.h"
#include "platform/file_watcher.h"

namespace epipole {

/// Whatever waits asks ShouldStop at least so often.
inline constexpr double poll_seconds = 0.1;

inline bool stopped(const ShouldStop& should_stop) { return should_stop && should_stop(); }

bool names_a_recording(const std::string& input);

/// By the stream's own clock, if that ran from the one to the other.
std::optional<double> seconds_between(const std::optional<Stamp>& before,
                                      const std::optional<Stamp>& after);

/// Whether any input is a host.
bool has_host(const SceneOptions& scene);
/// Whether any input is a host or a recording.
bool has_stream(const SceneOptions& scene);

/// The scene's options, with the host and the keys of the display's file where they give none.
SceneOptions with_host_of(const Display& display, SceneOptions scene);

/// The frames that a job's inputs make together: files, recordings and hosts.
class InputSource final : public Source {
 public:
  struct Options {
    /// As in ReceiverOptions.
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
    /// With this, frame_at() gives the first frame for all times.
    bool holds_first_frame = false;
  };

  /// Opens recordings and calls hosts, but loads no model. Throws OptionError or Error.
  InputSource(const SceneOptions& scene, const Options& options, Warn warn);

  SourceFrame frame_at(double seconds) override;

  [[nodiscard]] bool is_live() const { return !hosts_.empty(); }
  /// Of the longest recording, or 0. A shorter one holds its last frame.
  [[nodiscard]] std::size_t recorded_frames() const;
  /// Whether advance() can never give another frame.
  [[nodiscard]] bool has_ended() const;

  /// Of the animation that plays, once the models are loaded, or else 0.
  [[nodiscard]] double animation_seconds() const {
    return models_ && options_.animates ? models_->seconds() : 0;
  }
  /// The next advance() shows the animation at this time.
  void seek(double seconds) { time_ = seconds; }

  /// Moves to the next frame, if there is one within `seconds`. Throws Error.
  bool advance(double seconds);
  /// Waits for the first frame, unless `should_stop` says so before.
  bool start(const ShouldStop& should_stop);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Whether this frame is the first, or the first of a new scene.
  [[nodiscard]] bool begins_scene() const { return begins_scene_; }
  /// Why a watched file could not be loaded again, until it can.
  [[nodiscard]] const std::string& reload_error() const { return reload_error_; }
  /// Of the first host, or else the first recording.
  [[nodiscard]] std::optional<Stamp> stamp() const;

 private:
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

  /// With only the models among its inputs.
  SceneOptions scene_;
  Options options_;
  Warn warn_;
  std::optional<FileScene> models_;
  double time_;
  /// The models at `posed_time_`.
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
