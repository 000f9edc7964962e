#include "pipeline/budget/method_costs.h"

#include <algorithm>
#include <utility>

#include "base/geometry.h"

namespace epipole {
namespace {

// The bare frame already has the basic methods. Those from rocking on only move the camera.
bool is_free(std::size_t method) {
  return cues::basic_methods[method] || method >= cues::index_of(cues::Method::rocking);
}

/// Times each plan by turns with the first one; see time_whole_plans().
class PlanTimer {
 public:
  explicit PlanTimer(Trial draw) : draw_(std::move(draw)) {}

  double operator()(const cues::Plan& plan) {
    time(plan);
    // Quick frames are timed more often, as they are noisier and cheap to repeat.
    constexpr double enough_milliseconds = 400;
    std::vector<double> samples;
    double spent = 0;
    while (samples.size() < 3 || (spent < enough_milliseconds && samples.size() < 9)) {
      const double own = time(plan);
      const double reference = first_ ? time(*first_) : 0;
      samples.push_back(first_ ? first_time_ * own / reference : own);
      spent += own + reference;
    }
    std::ranges::sort(samples);
    const double median = samples[samples.size() / 2];
    if (!first_) {
      first_ = plan;
      first_time_ = median;
    }
    return median;
  }

 private:
  double time(const cues::Plan& plan) { return draw_(plan, frames_++); }

  Trial draw_;
  std::optional<cues::Plan> first_;
  double first_time_ = 0;
  int frames_ = 0;
};

}  // namespace

cues::Planner::Measure time_whole_plans(Trial draw) { return PlanTimer(std::move(draw)); }

double MethodCosts::time(const cues::Plan& plan, const Trial& draw) {
  // The first frame also bakes. Of the rest the quickest is the least disturbed.
  draw(plan, trials_++);
  double least = infinity;
  double spent = 0;
  for (int count = 0; count < 2 || (count < 6 && spent < 60); ++count) {
    const double milliseconds = draw(plan, trials_++);
    least = std::min(least, milliseconds);
    spent += milliseconds;
  }
  return least / load_;
}

double MethodCosts::sum_of(const cues::MethodSet& methods) const {
  double sum = bare_.value_or(0);
  for (std::size_t i = 0; i < cues::method_count; ++i)
    sum += methods[i] ? costs_[i].value_or(0) : 0;
  return sum;
}

double MethodCosts::estimate(const cues::Plan& plan, const Trial& draw) {
  cues::Plan known{plan.methods & cues::basic_methods, plan.settings};
  if (!bare_) bare_ = time(known, draw);
  for (std::size_t i = 0; i < cues::method_count; ++i)
    known.methods[i] = plan.methods[i] && (is_free(i) || costs_[i]);
  for (std::size_t i = 0; i < cues::method_count; ++i) {
    if (!plan.methods[i] || known.methods[i]) continue;
    known.methods.set(i);
    costs_[i] = std::max(time(known, draw) - sum_of(known.methods), 0.0);
  }
  return load_ * sum_of(plan.methods);
}

std::optional<double> MethodCosts::cost_of(std::size_t method) const {
  return costs_[method] ? std::optional(load_ * *costs_[method]) : std::nullopt;
}

bool MethodCosts::note(const cues::MethodSet& methods, double milliseconds, double target) {
  // A plan is chosen for a little more than the load that was seen, so that noise does not undo it.
  constexpr double margin = 1.08;
  // A run of slow frames must last this long before the load counts as risen.
  constexpr int slow_milliseconds = 300;
  constexpr double max_patience = 60'000.0;
  const double load = milliseconds / std::max(sum_of(methods), 1e-6);
  const bool slow = milliseconds > 1.05 * target && load > load_;
  const bool quick = load * margin < 0.8 * load_;
  if (std::exchange(run_is_slow_, slow) != slow || (!slow && !quick)) {
    run_.clear();
    run_milliseconds_ = 0;
  }
  if (!slow && !quick) return false;
  run_.push_back(load);
  run_milliseconds_ += std::max(milliseconds, target);
  if (run_.size() < 4 || run_milliseconds_ < (slow ? slow_milliseconds : patience_)) return false;

  std::ranges::sort(run_);
  load_ = margin * run_[run_.size() / 2];
  run_.clear();
  run_milliseconds_ = 0;
  if (std::exchange(has_eased_, !slow))
    patience_ = slow ? std::min(2 * patience_, max_patience) : min_patience;
  return true;
}

}  // namespace epipole
