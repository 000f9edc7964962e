#include "epipole/pipeline.h"

#include "pipeline/engine.h"
#include "scene/frame_checker.h"

namespace epipole {

struct Pipeline::State : Engine {
  using Engine::Engine;

  FrameChecker checker;
};

Pipeline::Pipeline(const Display& display, const RenderOptions& options, Warn warn)
    : state_(std::make_unique<State>(display, options, std::move(warn))) {}
Pipeline::~Pipeline() = default;
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;

const std::vector<Image>& Pipeline::render(const Frame& frame, double turn) {
  state_->checker.check(frame);
  return state_->render(frame, turn).pictures();
}

const Advice& Pipeline::advise(const Frame& frame) {
  state_->checker.check(frame);
  return state_->advise(frame);
}

void Pipeline::reframe() { state_->reframe(); }
Framing Pipeline::framing() const { return state_->framing(); }
Work Pipeline::work() const { return state_->work(); }

}  // namespace epipole
