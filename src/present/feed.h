#pragma once

// What a window and a headset share: the frames as they fall due, and what becomes of pictures.

#include "epipole/view.h"
#include "pipeline/engine.h"
#include "pipeline/output_names.h"
#include "pipeline/source.h"

namespace epipole::present {

class Feed {
 public:
  /// As Source does.
  Feed(const SceneOptions& scene, bool watch, const Warn& warn)
      : source_(scene, {.watch = watch, .loop = true, .animates = !scene.time}, warn) {}

  [[nodiscard]] Source& source() { return source_; }
  [[nodiscard]] bool has_frame() const { return has_frame_; }

  /// Never waits. A recording plays at its own pace, or slower if it cannot be drawn so fast.
  /// An animation keeps time.
  bool advance();
  /// Whether the last frame that came shows just what the one before did.
  [[nodiscard]] bool is_repeat() const { return is_repeat_; }
  /// No more frames will come.
  void halt() { due_ = infinity; }
  /// Until advance() is worth calling again.
  [[nodiscard]] double seconds_to_wait() const;

 private:
  Source source_;
  bool has_frame_ = false;
  double due_ = 0;
  /// When the first frame came.
  double start_ = 0;
  bool is_repeat_ = false;
  Frame last_;
  double changed_at_ = 0;
};

/// Counts, saves and reports a job's frames.
class FrameLog {
 public:
  /// `job` must outlive it. Make it before any input is read. Throws as OutputNames does.
  explicit FrameLog(const ViewJob& job);

  [[nodiscard]] bool saves() const { return names_.writes(); }
  [[nodiscard]] bool goes_on() const;
  /// `picture` is needed only if it saves.
  void note(ViewedFrame frame, const Image* picture);

 private:
  const ViewJob& job_;
  Outputs outputs_;
  OutputNames names_;
  std::int64_t count_ = 0;
};

/// The job's, with its camera in the upright scene and its renderer settled.
RenderOptions options_for(const ViewJob& job, const gpu::Context& context);

/// The engine's last frame.
ViewedFrame describe(const Engine& engine, RendererKind renderer, const Source& source);

}  // namespace epipole::present
