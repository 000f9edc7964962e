#include "cues/planner.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/option_ranges.h"

namespace epipole {

std::vector<std::string> Advice::taken_methods() const {
  std::vector<std::string> names;
  for (const MethodAdvice& method : methods) {
    if (method.taken()) names.push_back(method.name);
  }
  return names;
}

std::string Advice::as_list() const {
  std::string list = "none";
  for (const MethodAdvice& method : methods) {
    list += fmt::format(",{}={}", method.name, method.taken() ? method.strength : 0);
    if (method.taken() && !method.objects.empty())
      list += fmt::format("@{}", fmt::join(method.objects, "+"));
  }
  return list;
}

namespace cues {
namespace {

const char* usual_task(const Frame& frame, const Objects& objects, const Situation& situation) {
  if (situation.has_paths) return "paths";
  if (frame.point_count() > 0) return "points";
  return objects.list.size() == 1 ? "shape" : "positions";
}

// Among points and lines, dark rims part the near from the far as halos do, and leave the gaps
// open. So does occlusion, where the balls are few enough to be told apart.
PerMethod<double> with_marks(PerMethod<double> profits, const Frame& frame,
                             const Situation& situation) {
  const std::size_t points = frame.point_count();
  if (points == 0 && !situation.has_paths) return profits;
  const double halos = std::exchange(profits[Method::halos], 0);
  profits[Method::boundary_enhancement] += halos;
  if (points > 0 && points <= 10'000) profits[Method::ambient_occlusion] += halos;
  return profits;
}

// Whatever the task, a solid thing looks wrong if it floats, and so does a lamp that shines through
// walls.
PerMethod<double> with_realism(PerMethod<double> profits, const Frame& frame,
                               const Situation& situation) {
  constexpr double min_profit = 0.05;
  const auto raise = [&](Method method) {
    profits[method] = std::max(profits[method], min_profit);
  };
  if (!situation.has_named_task && frame.point_count() == 0 && !situation.has_paths)
    raise(Method::ground);
  if (has_lamps(situation)) raise(Method::shadow);
  return profits;
}

// Rules out each prop that would be taken only because the request takes another one out.
void rule_out_stand_ins(Problem& problem) {
  constexpr std::array props{Method::ground, Method::room, Method::chequer, Method::drop_lines,
                             Method::reference_objects};
  Request whole = problem.request;
  for (const Method prop : props) whole.removed.reset(index_of(prop));
  if (whole.removed == problem.request.removed) return;
  const MethodSet taken =
      select_methods({problem.table, whole, problem.profits, problem.objections, problem.seed})
          .taken;
  for (const Method prop : props) {
    Objection& objection = problem.objections[prop];
    if (whole.added[prop]) continue;
    if (!has(taken, prop))
      objection = {objection.reason.empty() ? "it would only stand in for a prop that was taken out"
                                            : objection.reason,
                   true};
    if (prop == Method::chequer && has(problem.request.removed, Method::ground))
      objection = {"the ground is taken out", true};
  }
}

}  // namespace

float Plan::strength(Method method, std::size_t object) const {
  const std::vector<std::size_t>& objects = settings[method].objects;
  return objects.empty() || std::ranges::binary_search(objects, object) ? strength(method) : 0;
}

Planner::Planner(const CueOptions& options)
    : options_(options),
      request_(parse_request(options.methods)),
      table_(read_method_table(options.method_table)),
      rules_(options.rules) {
  read_tasks(options.tasks);
  if (options.fps != 0) check_option(options.fps, ranges::fps);
  if (options.distances) check_distances(*options.distances);
  if (request_.strategy == Strategy::random_within_budget && options.fps == 0) {
    fail<OptionError>("random-within-budget needs a frame rate");
  }
}

PerMethod<Setting> Planner::settings_for(const Request& request, const Analysis& analysis,
                                         std::size_t object_count) const {
  PerMethod<Setting> settings{};
  for (std::size_t i = 0; i < method_count; ++i) {
    const std::vector<std::size_t>& suited = analysis.suited_objects[i];
    settings[i].strength = table_.methods[i].strength;
    if (request.strategy == Strategy::automatic && analysis.weakened[i]) settings[i].strength /= 2;
    if (request.strategy == Strategy::automatic && suited.size() < object_count)
      settings[i].objects = suited;
    if (request.added[i]) settings[i] = *request.added[i];
    if (!settings[i].objects.empty() && settings[i].objects.back() >= object_count) {
      fail<OptionError>("{} names object {}, but the scene's are numbered 0 to {}",
                        method_names()[i], settings[i].objects.back(), object_count - 1);
    }
  }
  return settings;
}

std::pair<Plan, Advice> Planner::plan(const Frame& frame, const Objects& objects,
                                      const Situation& situation, const Measure& measure,
                                      const Warn& warn) const {
  Advice advice{.tasks = options_.tasks, .objects = objects.list.size()};
  if (advice.tasks.empty()) advice.tasks[usual_task(frame, objects, situation)] = 1;
  const PerTask tasks = read_tasks(advice.tasks);
  const Analysis analysis = analyse(frame, objects, situation, tasks);
  advice.distances = options_.distances.value_or(analysis.distances);
  advice.cues = rules_.prioritise(tasks, advice.distances, analysis.suitability);

  Request request = request_;
  const auto take_for_granted = [&](Method method) {
    if (!request.added[method] && !has(request.removed, method)) request.added[method].emplace();
  };
  if (situation.in_window) take_for_granted(Method::mouse_motion);
  if (situation.follows_face) take_for_granted(Method::face_tracking);

  Plan plan{{}, settings_for(request, analysis, advice.objects)};
  Problem problem{
      table_,
      request,
      with_realism(with_marks(profits_of(table_, advice.cues), frame, situation), frame, situation),
      analysis.objections,

      options_.seed,
      options_.fps > 0 ? 1000 / options_.fps : 0,
      [&](const MethodSet& methods) {
        return measure({methods, plan.settings});
      }};
  rule_out_stand_ins(problem);
  Selection selection = select_methods(problem);
  plan.methods = selection.taken;
  advice.methods = std::move(selection.methods);
  advice.budget = selection.budget;
  for (std::size_t i = 0; i < method_count; ++i) {
    MethodAdvice& method = advice.methods[i];
    method.strength = plan.settings[i].strength;
    method.objects = plan.settings[i].objects;
    if (request_.added[i] && !method.taken())
      report(warn, "{} is left out: {}", method.name, method.reason);
  }
  if (advice.budget && advice.budget->bare > advice.budget->target) {
    report(warn, "{} frames a second cannot be reached; this scene allows about {:.1f}",
           options_.fps, 1000 / advice.budget->bare);
  }
  return {plan, advice};
}

}  // namespace cues
}  // namespace epipole
