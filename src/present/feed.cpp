#include "present/feed.h"

#include "epipole/image_file.h"
#include "pipeline/scene_setup.h"
#include "pipeline/timeline.h"
#include "present/desktop.h"
#include "scene/compare.h"

namespace epipole::present {

bool Feed::advance() {
  if (seconds_now() < due_) return false;
  const std::optional<Stamp> before = has_frame_ ? source_.stamp() : std::nullopt;
  if (has_frame_) source_.seek(seconds_now() - start_);
  const bool fresh = source_.advance(0);
  if (!has_frame_) start_ = seconds_now();
  has_frame_ |= fresh;
  if (fresh) is_repeat_ = same_frame(std::exchange(last_, source_.frame()), source_.frame());
  if (fresh && !is_repeat_) changed_at_ = seconds_now();
  if (!source_.is_live())
    due_ = std::max(seconds_now(),
                    due_ + seconds_between(before, source_.stamp())
                               .value_or(source_.animation_seconds() > 0 ? 1.0 / 60 : 0.1));
  return fresh;
}

double Feed::seconds_to_wait() const {
  if (source_.has_ended()) return infinity;
  if (!source_.is_live()) return due_ - seconds_now();
  // A host whose scene stands still is asked less often.
  return seconds_now() - changed_at_ < 1 ? 0.004 : 0.03;
}

FrameLog::FrameLog(const ViewJob& job)
    : job_(job),
      outputs_(job.force),
      names_({.display = job.display,
              .options = job.options,
              .output = job.output.empty() ? "none" : job.output}) {
  outputs_.add_inputs(job.scene.frame_files);
  if (saves()) outputs_.check_folder(names_.name(0, 0));
}

bool FrameLog::goes_on() const {
  return !stopped(job_.should_stop) && (!job_.frames || count_ < *job_.frames);
}

void FrameLog::note(ViewedFrame frame, const Image* picture) {
  if (saves()) {
    if (count_ == 0) names_.claim(outputs_, std::min(job_.frames.value_or(1), most_frames));
    names_.claim_frame(outputs_, count_);
    write_image(frame.output = names_.name(count_, 0), *picture);
  }
  ++count_;
  if (job_.on_frame) job_.on_frame(frame);
}

RenderOptions options_for(const ViewJob& job, const gpu::Context& context) {
  RenderOptions options = job.options;
  options.camera = to_world(options.camera, job.scene);
  options.renderer =
      job.renderer.value_or(context.is_software ? RendererKind::cpu : RendererKind::gpu);
  return options;
}

ViewedFrame describe(const Engine& engine, RendererKind renderer, const Source& source) {
  return {.renderer = renderer,
          .methods = engine.advice().taken_methods(),
          .milliseconds = engine.milliseconds(),
          .work = engine.work(),
          .stamp = source.stamp()};
}

}  // namespace epipole::present
