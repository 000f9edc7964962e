#include "pipeline/budget/frame_budget.h"

namespace epipole {

void FrameBudget::set_rate(double fps, bool is_in_window) {
  target_ = fps > 0 ? 1000 / fps : 0;
  is_in_window_ = is_in_window;
  allowance_ = fps > 0 ? std::optional(DrawAllowance(target_)) : std::nullopt;
}

cues::Planner::Measure FrameBudget::measure_with(Trial trial, LoadChange change,
                                                 cues::MethodSet before) {
  if (!is_in_window_) return time_whole_plans(std::move(trial));
  return [this, trial = std::move(trial), change, before](cues::Plan plan) {
    constexpr double beyond_any_budget = 1e12;
    if (change == LoadChange::risen && (plan.methods & ~before).any()) return beyond_any_budget;
    if (change == LoadChange::fallen) plan.methods |= before;
    return costs_.estimate(plan, trial);
  };
}

void FrameBudget::make_fit(const cues::Plan& plan, double milliseconds, const Trial& trial) {
  constexpr int max_rounds = 6;
  if (is_in_window_ || !allowance_) return;
  for (int round = 0; round < max_rounds && allowance_->shed(milliseconds); ++round)
    milliseconds = time_whole_plans(trial)(plan);
}

std::size_t FrameBudget::drop_draws(Frame& frame, const Pace& pace) {
  return allowance_ && !pace.is_resting ? allowance_->thin(frame) : 0;
}

void FrameBudget::note(const FrameTime& frame, const Pace& pace) {
  if (pace.is_resting) return;
  const bool was_coarse = coarseness(pace) > 0;
  const bool can_drop_methods = is_in_window_ && has_rate() && frame.can_drop_methods;
  const bool can_coarsen = pace.may_coarsen && coarseness_ < max_coarseness;

  if (is_in_window_ && has_rate() && !was_coarse && frame.dropped_draws == 0 &&
      costs_.note(frame.methods, frame.milliseconds, target_))
    load_change_ = frame.milliseconds > target_ ? LoadChange::risen : LoadChange::fallen;
  if (pace.usual_milliseconds && (was_coarse || !can_drop_methods))
    adjust_coarseness(frame.milliseconds + pace.extra_milliseconds,
                      has_rate() ? target_ : *pace.usual_milliseconds);
  if (has_rate() && !can_drop_methods && (!can_coarsen || frame.dropped_draws > 0))
    allowance_->note(frame.milliseconds);
}

void FrameBudget::adjust_coarseness(double milliseconds, double target) {
  // Anti-aliasing, and four times the pixels, make a frame longer by about these factors.
  constexpr double anti_aliasing_cost = 2.2;
  constexpr double resolution_cost = 3.4;
  // Two frames that are a little slow, or one that is very slow, make the next coarser.
  constexpr double slow = 1.2;
  constexpr double very_slow = 3;
  constexpr int quick_frames_to_refine = 4;

  const double finer = milliseconds * (coarseness_ == 1 ? anti_aliasing_cost : resolution_cost);
  slow_frames_ = milliseconds > slow * target ? slow_frames_ + 1 : 0;
  quick_frames_ = coarseness_ > 0 && finer < target ? quick_frames_ + 1 : 0;
  const bool coarser =
      coarseness_ < max_coarseness && (slow_frames_ >= 2 || milliseconds > very_slow * target);
  if (!coarser && quick_frames_ < quick_frames_to_refine) return;
  coarseness_ += coarser ? 1 : -1;
  slow_frames_ = quick_frames_ = 0;
}

}  // namespace epipole
