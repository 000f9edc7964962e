#include "cues/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <random>

#include "cues/knapsack.h"

namespace epipole::cues {
namespace {

constexpr int max_passes = 3;

std::vector<std::size_t> members(const MethodSet& set) {
  std::vector<std::size_t> list;
  for (std::size_t i = 0; i < method_count; ++i) {
    if (set[i]) list.push_back(i);
  }
  return list;
}

/// Holds the state of one call to select_methods().
class Selector {
 public:
  explicit Selector(const Problem& problem) : problem_(problem), traits_(problem.table.methods) {
    const Request& request = problem.request;
    for (std::size_t i = 0; i < method_count; ++i) {
      const Objection& objection = problem.objections[i];
      possible_[i] = !objection.impossible && !request.removed[i];
      suitable_[i] = possible_[i] && objection.reason.empty();
      fixed_[i] = possible_[i] && (request.added[i] || basic_methods[i]);
      for (std::size_t other = 0; other < method_count; ++other) {
        rivals_[i][other] =
            other != i && !traits_[i].group.empty() && traits_[i].group == traits_[other].group;
      }
    }
    usable_ = request.strategy == Strategy::automatic ? suitable_ : possible_;
    taken_ = fixed_ = with_helpers(fixed_);
  }

  Selection run() {
    const Strategy strategy = problem_.request.strategy;
    if (strategy == Strategy::all) taken_ = possible_;
    if (strategy == Strategy::random) choose_at_random(false);
    if (problem_.target > 0) {
      current_ = problem_.measure(taken_);
      budget_ = {problem_.target, current_};
    }
    if (strategy == Strategy::random_within_budget) choose_at_random(budget_.has_value());
    if (strategy == Strategy::automatic && !budget_)
      taken_ |= best_addition(std::numeric_limits<double>::infinity());
    if (strategy == Strategy::automatic && budget_) choose_within_budget();
    if (budget_) budget_->planned = current_;

    Selection selection{taken_, {}, budget_};
    for (std::size_t i = 0; i < method_count; ++i) {
      auto [verdict, reason] = taken_[i] ? why_taken(i) : why_left(i);
      selection.methods.push_back(
          {method_names()[i], verdict, std::move(reason), problem_.profits[i], costs_[i]});
    }
    return selection;
  }

 private:
  using Explanation = std::pair<Verdict, std::string>;

  [[nodiscard]] bool lacks_helper(std::size_t method, const MethodSet& set) const {
    return (traits_[method].helpers & usable_).any() && (traits_[method].helpers & set).none();
  }

  [[nodiscard]] MethodSet with_helpers(MethodSet set) const {
    for (const std::size_t method : members(set)) {
      if (lacks_helper(method, set)) set.set(members(traits_[method].helpers & usable_).front());
    }
    return set;
  }

  [[nodiscard]] MethodSet displacers(std::size_t method, const MethodSet& set) const {
    return (rivals_[method] | traits_[method].covered_by) & set;
  }

  // Returns the methods that are worth adding to those taken so far.
  [[nodiscard]] MethodSet candidates() const {
    MethodSet set;
    for (const std::size_t i : members(suitable_ & ~taken_ & ~eliminated_))
      set[i] = problem_.profits[i] > 0 && displacers(i, taken_).none();
    return set;
  }

  [[nodiscard]] MethodSet helpers_wanted(const MethodSet& set) const {
    MethodSet helpers;
    for (const std::size_t i : members(set)) {
      if (lacks_helper(i, taken_)) helpers |= traits_[i].helpers & usable_;
    }
    return helpers;
  }

  // Returns the best load that has exactly `helpers` out of `all_helpers`. Their cost comes off
  // first.
  [[nodiscard]] Load best_with(const MethodSet& helpers, const MethodSet& all_helpers,
                               double capacity) const {
    Load load{helpers};
    for (const std::size_t i : members(helpers)) {
      load.profit += problem_.profits[i];
      load.cost += costs_[i].value_or(0);
      if (load.cost > capacity || (rivals_[i] & (helpers | taken_)).any()) return {};
    }
    std::map<std::string_view, std::size_t> place_of_group;
    std::vector<std::vector<Item>> groups;
    for (const std::size_t i : members(candidates() & ~all_helpers)) {
      if (lacks_helper(i, taken_ | helpers) || displacers(i, helpers).any()) continue;
      const std::size_t place =
          traits_[i].group.empty()
              ? groups.size()
              : place_of_group.try_emplace(traits_[i].group, groups.size()).first->second;
      groups.resize(std::max(groups.size(), place + 1));
      groups[place].push_back({i, problem_.profits[i], costs_[i].value_or(0)});
    }
    const Load rest = pack_knapsack(groups, capacity - load.cost);
    return {load.items | rest.items, load.profit + rest.profit, load.cost + rest.cost};
  }

  // Takes steps 3.4 to 3.6. A method that another of the load covers is struck out, and its room
  // reused.
  MethodSet best_addition(double capacity) {
    for (;;) {
      const MethodSet all_helpers = helpers_wanted(candidates());
      const std::vector<std::size_t> list = members(all_helpers);
      Load best;
      for (std::size_t subset = 0; subset < std::size_t{1} << list.size(); ++subset) {
        MethodSet helpers;
        for (std::size_t k = 0; k < list.size(); ++k) helpers[list[k]] = (subset >> k & 1U) != 0;
        const Load load = best_with(helpers, all_helpers, capacity);
        if (load.profit > best.profit) best = load;
      }
      const std::vector<std::size_t> chosen = members(best.items & ~all_helpers);
      const auto covered = std::ranges::find_if(
          chosen, [&](std::size_t i) { return (traits_[i].covered_by & best.items).any(); });
      if (covered == chosen.end()) return best.items;
      eliminated_.set(*covered);
    }
  }

  // Measures each method on top of those taken. Helpers go first, so that their cost can be told
  // from the rest.
  void measure_costs(const MethodSet& set, double room) {
    const MethodSet helpers = helpers_wanted(set);
    for (const MethodSet& part : {helpers, set & ~helpers}) {
      for (const std::size_t i : members(part)) {
        // Noise cannot explain a gap this wide.
        if (costs_[i] && *costs_[i] > 2 * room + 0.2 * current_) continue;
        const MethodSet trial = with_helpers(MethodSet(taken_).set(i));
        double cost = problem_.measure(trial) - current_;
        for (const std::size_t helper : members(MethodSet(trial & ~taken_).reset(i)))
          cost -= costs_[helper].value_or(0);
        costs_[i] = std::max(cost, 0.0);
      }
    }
  }

  [[nodiscard]] bool is_needed(std::size_t method) const {
    const MethodSet rest = MethodSet(taken_).reset(method);
    return std::ranges::any_of(members(rest), [&](std::size_t i) { return lacks_helper(i, rest); });
  }

  // Costs do not always add up. If a plan proves too slow, the methods with the lowest profit per
  // millisecond are dropped first.
  void trim_to_budget() {
    while (current_ > problem_.target && taken_ != fixed_) {
      std::vector<std::size_t> loose = members(taken_ & ~fixed_);
      std::erase_if(loose, [&](std::size_t i) { return is_needed(i); });
      const std::size_t poorest = std::ranges::max(loose, {}, [&](std::size_t i) {
        return costs_[i].value_or(0) / (problem_.profits[i] + 1e-9);
      });
      const double before = current_;
      current_ = problem_.measure(taken_.reset(poorest));
      costs_[poorest] = std::max(before - current_, 0.0);
    }
  }

  void choose_within_budget() {
    while (budget_->passes < max_passes && current_ < problem_.target && candidates().any()) {
      ++budget_->passes;
      const double room = problem_.target - current_;
      measure_costs(candidates(), room);
      const MethodSet addition = best_addition(room);
      // A near miss is measured again in the next pass.
      if (addition.none() && best_addition(1.5 * room).none()) return;
      if (addition.none()) continue;
      current_ = problem_.measure(taken_ |= addition);
      trim_to_budget();
    }
  }

  // Only the engine's raw bits are used, as the standard's distributions differ between libraries.
  void choose_at_random(bool within_budget) {
    std::mt19937 engine(problem_.seed);
    // The chequer is not drawn by lot, but comes with the ground.
    const std::size_t chequer = index_of(Method::chequer);
    std::vector<std::size_t> order = members(MethodSet().set().reset(chequer));
    for (std::size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[engine() % (i + 1)]);
    for (const std::size_t i : order) {
      if (engine() % 2 == 0 || !possible_[i] || taken_[i]) continue;
      MethodSet trial = with_helpers(MethodSet(taken_).set(i));
      if (has(trial, Method::ground) && possible_[chequer]) trial.set(chequer);
      if (within_budget) {
        const double time = problem_.measure(trial);
        costs_[i] = std::max(time - current_, 0.0);
        if (time > problem_.target) continue;
        current_ = time;
      }
      taken_ = trial;
    }
  }

  [[nodiscard]] Explanation why_taken(std::size_t i) const {
    const Strategy strategy = problem_.request.strategy;
    if (problem_.request.added[i]) return {Verdict::requested, "asked for"};
    if (basic_methods[i] && fixed_[i]) return {Verdict::basic, "on unless taken out"};
    if (strategy == Strategy::all) return {Verdict::requested, "all were asked for"};
    if (is_needed(i)) return {Verdict::helper, "another method needs it"};
    if (strategy != Strategy::automatic) return {Verdict::requested, "picked at random"};
    return {Verdict::chosen, budget_ ? "profitable, and fits the budget" : "profitable"};
  }

  [[nodiscard]] Explanation why_left(std::size_t i) const {
    if (problem_.request.removed[i]) return {Verdict::not_requested, "taken out"};
    if (!usable_[i]) return {Verdict::unsuitable, problem_.objections[i].reason};
    if (problem_.request.strategy != Strategy::automatic) {
      return costs_[i] ? Explanation{Verdict::too_costly, "does not fit the budget"}
                       : Explanation{Verdict::not_requested, "not asked for"};
    }
    if (problem_.profits[i] == 0) return {Verdict::unprofitable, "none of its cues matters enough"};
    if (const MethodSet others = displacers(i, taken_); others.any()) {
      return {Verdict::redundant,
              fmt::format("{} does its job", method_names()[members(others).front()])};
    }
    if (eliminated_[i]) return {Verdict::redundant, "another method does its job"};
    return {Verdict::too_costly, lacks_helper(i, taken_) ? "does not fit the budget with its helper"
                                                         : "does not fit the budget"};
  }

  const Problem& problem_;
  const PerMethod<MethodTraits>& traits_;
  PerMethod<MethodSet> rivals_{};
  MethodSet possible_;
  MethodSet suitable_;
  /// This is `suitable_` for automatic choice, and otherwise `possible_`.
  MethodSet usable_;
  /// These methods are taken whatever the budget.
  MethodSet fixed_;
  MethodSet taken_;
  MethodSet eliminated_;
  PerMethod<std::optional<double>> costs_{};
  /// A frame takes this many milliseconds with `taken_`.
  double current_ = 0;
  std::optional<PlannedTimes> budget_;
};

}  // namespace

PerMethod<double> profits_of(const MethodTable& table, const std::vector<CueAdvice>& cues) {
  PerMethod<double> profits{};
  for (std::size_t method = 0; method < method_count; ++method) {
    for (std::size_t cue = 0; cue < cue_count; ++cue) {
      if (cues[cue].priority >= table.threshold)
        profits[method] += table.methods[method].provides[cue] * cues[cue].priority;
    }
  }
  return profits;
}

Selection select_methods(const Problem& problem) { return Selector(problem).run(); }

}  // namespace epipole::cues
