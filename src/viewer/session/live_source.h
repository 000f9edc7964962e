#pragma once

#include "base/geometry.h"
#include "jobs/inputs/input_source.h"

namespace epipole::viewer {

/// Gives a job's frames as they fall due by the clock, for a window or a headset.
class LiveSource final : public Source {
 public:
  /// `camera` is in the models' coordinates. Throws as InputSource does.
  LiveSource(const SceneOptions& scene, bool watch, const Warn& warn,
             const CameraOptions& camera = {})
      : source_(scene, {.watch = watch, .loop = true, .animates = !scene.time, .camera = camera},
                warn) {}

  SourceFrame frame_at(double /*seconds*/) override {
    const bool is_new = advance();
    return {has_frame_ ? &source_.frame() : nullptr, is_new, is_new && source_.begins_scene()};
  }

  [[nodiscard]] const InputSource& inputs() const { return source_; }
  [[nodiscard]] bool has_frame() const { return has_frame_; }

  /// Takes the next frame if one is due, and never waits. A recording plays at its own pace, or
  /// slower if it cannot be drawn so fast. An animation keeps time.
  bool advance();
  /// Returns true if the last frame that came shows just what the one before did.
  [[nodiscard]] bool is_repeat() const { return is_repeat_; }
  /// Returns the seconds into the animation or the clip.
  [[nodiscard]] double time() const { return time_; }
  /// Goes on from that many seconds into it.
  void seek(double seconds);
  void pause(bool is_paused);
  /// Stops the source, so that no more frames will come.
  void halt() { due_ = infinity; }
  /// Returns the time until advance() is worth calling again.
  [[nodiscard]] double seconds_to_wait() const;

 private:
  InputSource source_;
  bool has_frame_ = false;
  double due_ = 0;
  /// The time at which the first frame came.
  double start_ = 0;
  double time_ = 0;
  bool is_paused_ = false;
  /// This is true if a paused source has been told a new time.
  bool has_jumped_ = false;
  bool is_repeat_ = false;
  Frame last_;
  double changed_at_ = 0;
};

}  // namespace epipole::viewer
