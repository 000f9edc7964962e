#include "viewer/session/frame_log.h"

#include "epipole/image_file.h"
#include "jobs/timeline.h"
#include "viewer/session/playlist.h"

namespace epipole::viewer {

FrameLog::FrameLog(const ViewJob& job)
    : job_(job),
      outputs_(job.force),
      names_({.display = job.display,
              .options = job.options,
              .output = job.output.empty() ? "none" : job.output}) {
  outputs_.add_inputs(job.scene.frame_files);
  // A playlist is loaded on another thread, whose files are not noticed.
  if (job.is_playlist) outputs_.add_inputs(items_among(job.scene.inputs));
  outputs_.add_inputs({job.options.backdrop.picture_file});
  if (saves()) outputs_.check_folder(names_.name(0, 0));
}

bool FrameLog::goes_on() const {
  return !stopped(job_.should_stop) && (!job_.frames || count_ < *job_.frames);
}

void FrameLog::note(ViewedFrame frame, const Image* picture) {
  if (saves()) {
    if (count_ == 0) names_.claim(outputs_, std::min(job_.frames.value_or(1), max_frames));
    names_.claim_frame(outputs_, count_);
    write_image(frame.output = names_.name(count_, 0), *picture);
  }
  ++count_;
  if (job_.on_frame) job_.on_frame(frame);
}

RenderOptions options_for(const ViewJob& job, const gpu::Context& context) {
  RenderOptions options = job.options;
  options.renderer =
      job.renderer.value_or(context.is_software ? RendererKind::cpu : RendererKind::gpu);
  return options;
}

ViewedFrame describe(const FramePipeline& pipeline, const InputSource& source) {
  return {.renderer = pipeline.options().renderer,
          .methods = pipeline.advice().taken_methods(),
          .milliseconds = pipeline.last_frame().milliseconds,
          .work = pipeline.last_frame().work,
          .stamp = source.stamp(),
          .up = source.up().axis};
}

}  // namespace epipole::viewer
