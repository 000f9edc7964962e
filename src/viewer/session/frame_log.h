#pragma once

// A window and a headset share this handling of their job and its pictures.

#include "epipole/view.h"
#include "jobs/inputs/input_source.h"
#include "jobs/outputs/output_names.h"
#include "pipeline/frame_pipeline.h"

namespace epipole::viewer {

/// Counts, saves and reports a job's frames.
class FrameLog {
 public:
  /// `job` must outlive it. Make it before any input is read. Throws as OutputNames does.
  explicit FrameLog(const ViewJob& job);

  [[nodiscard]] bool saves() const { return names_.writes(); }
  [[nodiscard]] bool goes_on() const;
  /// Counts one frame. `picture` is needed only if saves() is true.
  void note(ViewedFrame frame, const Image* picture);

 private:
  const ViewJob& job_;
  Outputs outputs_;
  OutputNames names_;
  std::int64_t count_ = 0;
};

/// Returns the job's options, with the renderer chosen. The camera is still in the models'
/// coordinates, as their upward axis may not be known yet.
RenderOptions options_for(const ViewJob& job, const gpu::Context& context);

/// Describes a pipeline's last frame.
ViewedFrame describe(const FramePipeline& pipeline, const InputSource& source);

}  // namespace epipole::viewer
