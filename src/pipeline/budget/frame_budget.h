#pragma once

#include "pipeline/budget/draw_allowance.h"
#include "pipeline/budget/method_costs.h"

namespace epipole {

/// Says how a window's user experiences the next frame. Other sinks leave it as it is.
struct Pace {
  /// The picture will stay for a while, so it is drawn at its finest and with all of its draws.
  bool is_resting = false;
  bool may_coarsen = false;
  /// A frame should take this long where no frame rate is set. If it is empty, this frame is no
  /// guide to the next ones, as it begins a scene.
  std::optional<double> usual_milliseconds{};
  /// The window adds this time to a frame's own.
  double extra_milliseconds = 0;
};

/// Records what one frame took, and under which plan.
struct FrameTime {
  double milliseconds = 0;
  cues::MethodSet methods{};
  /// This is true if the plan has any method that was chosen freely, and so could be given up.
  bool can_drop_methods = false;
  std::size_t dropped_draws = 0;
};

enum class LoadChange : std::uint8_t { none, risen, fallen };

/// Keeps frames within their time, which nothing else controls. It takes the times of frames, and
/// decides what to give up: first depth methods, then resolution, and last the draws of lowest
/// priority. Methods and resolution change only in a window, since a file or a headset should keep
/// one look.
class FrameBudget {
 public:
  /// Begins to keep a frame rate, or none with 0. All draws come back.
  void set_rate(double fps, bool is_in_window);
  [[nodiscard]] bool has_rate() const { return allowance_.has_value(); }

  /// Returns the function that prices plans for the planner. In a window, methods keep the costs
  /// that they were found to have, until forget_costs(). After a change of load, a plan may only
  /// give methods up or only add some, so that no method comes and goes as others are traded.
  cues::Planner::Measure measure_with(Trial trial, LoadChange change = LoadChange::none,
                                      cues::MethodSet before = {});
  /// Returns the milliseconds that a method costs in a window at the present load, if it was timed.
  [[nodiscard]] std::optional<double> cost_of(std::size_t method) const {
    return costs_.cost_of(method);
  }
  void forget_costs() { costs_ = {}; }
  /// Outside a window, leaves out draws until a plan that took `milliseconds` fits the rate.
  void make_fit(const cues::Plan& plan, double milliseconds, const Trial& trial);

  /// Returns how coarse the next frame is. 1 leaves out anti-aliasing, and each step from there
  /// halves the sides of the views.
  [[nodiscard]] int coarseness(const Pace& pace) const {
    return pace.may_coarsen && !pace.is_resting ? coarseness_ : 0;
  }
  /// Empties the draws that there is no time for, and returns how many they are.
  std::size_t drop_draws(Frame& frame, const Pace& pace = {});

  /// Takes the time of a frame that was drawn as the two functions above said.
  void note(const FrameTime& frame, const Pace& pace = {});
  /// Returns whether the plan should be chosen again, and then forgets the change.
  LoadChange take_load_change() { return std::exchange(load_change_, LoadChange::none); }

 private:
  static constexpr int max_coarseness = 4;

  void adjust_coarseness(double milliseconds, double target);

  double target_ = 0;  ///< The target is in milliseconds, or 0 without a rate.
  bool is_in_window_ = false;
  MethodCosts costs_;
  LoadChange load_change_ = LoadChange::none;
  int coarseness_ = 0;
  int slow_frames_ = 0;
  int quick_frames_ = 0;
  std::optional<DrawAllowance> allowance_;
};

}  // namespace epipole
