#pragma once

#include <functional>
#include <optional>

#include "cues/planner.h"

namespace epipole {

/// Draws a frame under a plan, and gives its milliseconds. The number is new each time, so that a
/// turning scene never repeats a frame.
using Trial = std::function<double(const cues::Plan&, int number)>;

/// Times whole plans, without the work that is done only once. A machine's speed drifts from second
/// to second, so each plan takes turns with the first one, and only their ratio counts.
cues::Planner::Measure time_whole_plans(Trial draw);

/// Holds what each method costs in a window. A method is timed once, so that a plan can be chosen
/// again without a pause. As the view or the machine's load changes, all costs are scaled alike.
class MethodCosts {
 public:
  /// Returns a frame's milliseconds at the present load. It draws trials of methods not yet timed.
  double estimate(const cues::Plan& plan, const Trial& draw);
  /// Returns a method's milliseconds at the present load, if it has been timed.
  [[nodiscard]] std::optional<double> cost_of(std::size_t method) const;

  /// Takes the time of a frame under an estimated plan. Returns whether the load has changed
  /// enough, and for long enough, that the plan should be chosen again. `target` is in milliseconds
  /// too.
  bool note(const cues::MethodSet& methods, double milliseconds, double target);

 private:
  static constexpr double min_patience = 1500;

  [[nodiscard]] double sum_of(const cues::MethodSet& methods) const;
  /// Times a plan, and returns its milliseconds at a load of 1.
  double time(const cues::Plan& plan, const Trial& draw);

  std::optional<double> bare_;
  cues::PerMethod<std::optional<double>> costs_{};
  int trials_ = 0;
  double load_ = 1;

  /// These are the loads of the latest frames, for as long as all were too slow or all surprisingly
  /// quick.
  std::vector<double> run_;
  bool run_is_slow_ = false;
  double run_milliseconds_ = 0;
  /// Methods come back after this many milliseconds of quick frames. It grows if they have to go
  /// again.
  double patience_ = min_patience;
  bool has_eased_ = false;
};

}  // namespace epipole
