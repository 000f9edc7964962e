// Pipeline is the public face of FramePipeline. It checks a program's frames; the library's own
// need no check.

#include "epipole/pipeline.h"

#include "pipeline/frame_pipeline.h"
#include "scene/frame_checker.h"

namespace epipole {

struct Pipeline::State {
  FramePipeline steps;
  FrameChecker checker{};
  /// This counts the frames within a cycle of rocking.
  int frames_drawn = 0;
};

Pipeline::Pipeline(const Display& display, const RenderOptions& options, Warn warn)
    : state_(new State{{display, options, std::move(warn)}}) {}
Pipeline::~Pipeline() = default;
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;

FramePipeline& Pipeline::steps_for(const Frame& frame) {
  state_->checker.check(frame);
  return state_->steps;
}

const std::vector<Image>& Pipeline::render(const Frame& frame, double turn) {
  FramePipeline& steps = steps_for(frame);
  const int period = std::max(steps.options().cues.motion_frames, 1);
  if (!steps.has_scene()) state_->frames_drawn = 0;
  const int number = std::exchange(state_->frames_drawn, (state_->frames_drawn + 1) % period);
  return steps.render(frame, {turn, motion_over_frames(0, period), static_cast<double>(number)})
      .packed->pictures();
}

const Advice& Pipeline::advise(const Frame& frame) { return steps_for(frame).advise(frame); }

void Pipeline::reframe() {
  state_->steps.begin_scene();
  state_->frames_drawn = 0;
}

Framing Pipeline::framing() const { return state_->steps.last_frame().framing; }
Work Pipeline::work() const { return state_->steps.last_frame().work; }

const DrawnFrame& draw(Pipeline& pipeline, const Frame& frame, const FrameRequest& request) {
  pipeline.steps_for({request.overlay});
  return pipeline.steps_for(frame).render(frame, request);
}

namespace {

// Checks all that a program's sink is about to have drawn.
class CheckedSink final : public Sink {
 public:
  CheckedSink(Pipeline& pipeline, Sink& sink) : pipeline_(pipeline), sink_(sink) {}

  std::optional<double> wait() override { return sink_.wait(); }
  std::optional<FrameRequest> request(const SourceFrame& offered) override {
    if (offered.key_frame) pipeline_.steps_for(*offered.key_frame);
    if (offered.frame != nullptr) pipeline_.steps_for(*offered.frame);
    std::optional<FrameRequest> wanted = sink_.request(offered);
    if (wanted) pipeline_.steps_for({wanted->overlay});
    return wanted;
  }
  void take(const DrawnFrame& drawn) override { sink_.take(drawn); }
  bool recovers_from(const Error& error) override { return sink_.recovers_from(error); }

 private:
  Pipeline& pipeline_;
  Sink& sink_;
};

}  // namespace

void run(Source& source, Pipeline& pipeline, Sink& sink) {
  CheckedSink checked(pipeline, sink);
  run_frame_loop(source, pipeline.steps_for({}), checked);
}

}  // namespace epipole
